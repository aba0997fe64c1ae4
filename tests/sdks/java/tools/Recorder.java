import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import com.pulumi.resources.Resource;
import com.pulumi.serialization.internal.Serializer;
import com.pulumi.test.Mocks;
import com.pulumi.test.internal.MockMonitor;
import com.pulumi.test.internal.PulumiTestInternal;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import pulumirpc.Resource.ReadResourceRequest;
import pulumirpc.Resource.ReadResourceResponse;
import pulumirpc.Resource.RegisterResourceRequest;
import pulumirpc.Resource.RegisterResourceResponse;
import pulumirpc.Resource.ResourceInvokeRequest;
import pulumirpc.Resource.ResourceInvokeResponse;

/** Pulumi's mock of the engine, which notes the request for one token and answers it as told. */
final class Recorder extends MockMonitor {
  static final String SIGNATURE = "4dabf18193072939515e22adb298388d";

  private final Object token;
  private final Map<String, Object> returns;
  private final Map<String, Object> record;

  Recorder(Object token, Map<String, Object> returns, Map<String, Object> record) {
    super(
        args ->
            CompletableFuture.completedFuture(Mocks.ResourceResult.of(Optional.of("id"), returns)),
        PulumiTestInternal.mockLog());
    this.token = token;
    this.returns = returns;
    this.record = record;
  }

  @Override
  public CompletableFuture<RegisterResourceResponse> registerResourceAsync(
      Resource resource, RegisterResourceRequest request) {
    if (note(request.getType(), request.getObject(), request.getVersion())) {
      var aliases = new TreeSet<String>();
      request.getAliasesList().forEach(alias -> aliases.add(alias.getSpec().getType()));
      record.put("aliases", aliases);
      record.put("secretOutputs", new TreeSet<>(request.getAdditionalSecretOutputsList()));
      record.put("pluginDownloadURL", request.getPluginDownloadURL());
    }
    return super.registerResourceAsync(resource, request);
  }

  @Override
  public CompletableFuture<ReadResourceResponse> readResourceAsync(
      Resource resource, ReadResourceRequest request) {
    if (note(request.getType(), request.getProperties(), request.getVersion())) {
      record.put("id", request.getId());
      record.put("secretOutputs", new TreeSet<>(request.getAdditionalSecretOutputsList()));
      record.put("pluginDownloadURL", request.getPluginDownloadURL());
    }
    return super.readResourceAsync(resource, request);
  }

  @Override
  public CompletableFuture<ResourceInvokeResponse> invokeAsync(ResourceInvokeRequest request) {
    Map<String, Object> answer = returns;
    if (note(request.getTok(), request.getArgs(), request.getVersion())) {
      record.put("pluginDownloadURL", request.getPluginDownloadURL());
    } else {
      String urn = request.getArgs().getFieldsOrThrow("urn").getStringValue();
      answer = Map.of("urn", urn, "id", "id", "state", Map.of());
    }
    return CompletableFuture.completedFuture(
        ResourceInvokeResponse.newBuilder().setReturn(Serializer.createStruct(answer)).build());
  }

  private boolean note(String type, Struct inputs, String version) {
    if (type.equals(token)) {
      record.putAll(Map.of("token", type, "inputs", sent(inputs), "version", version));
      record.putAll(Map.of("aliases", List.of(), "secretOutputs", List.of()));
    }
    return type.equals(token);
  }

  private static Map<String, Object> sent(Struct struct) {
    Map<String, Object> entries = new TreeMap<>();
    if (struct.containsFields(SIGNATURE)) {
      entries.put("$secret", sent(struct.getFieldsOrThrow("value")));
    } else {
      struct.getFieldsMap().forEach((key, value) -> entries.put(key, sent(value)));
    }
    return entries;
  }

  private static Object sent(Value value) {
    return switch (value.getKindCase()) {
      case BOOL_VALUE -> value.getBoolValue();
      case NUMBER_VALUE -> value.getNumberValue();
      case STRING_VALUE -> value.getStringValue();
      case LIST_VALUE -> value.getListValue().getValuesList().stream().map(Recorder::sent).toList();
      case STRUCT_VALUE -> sent(value.getStructValue());
      default -> null;
    };
  }
}
