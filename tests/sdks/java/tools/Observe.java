import com.google.gson.Gson;
import com.pulumi.core.Alias;
import com.pulumi.core.Output;
import com.pulumi.core.annotations.ResourceType;
import com.pulumi.deployment.InvokeOptions;
import com.pulumi.resources.CustomResourceOptions;
import com.pulumi.resources.Resource;
import com.pulumi.serialization.internal.Deserializer;
import com.pulumi.serialization.internal.Serializer;
import com.pulumi.test.PulumiTest;
import com.pulumi.test.internal.PulumiTestInternal;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/**
 * Runs the cases of behaviour.rs under Pulumi's mocks, and writes their records. Its arguments are
 * the SDK's folder of classes, the Pulumi package, and the files of cases and of records.
 */
final class Observe {
  private static final String REFERENCE = "5cf8f73096256a8f31e491e813e4eb8e";

  private final List<Class<?>> classes;
  private final String pack;
  private final Map<String, Object> input;
  private final String token;
  private final Map<String, Object> record = new TreeMap<>();

  private Observe(List<Class<?>> classes, String pack, Map<String, Object> input) {
    this.classes = classes;
    this.pack = pack;
    this.input = input;
    this.token = (String) input.get("token");
  }

  public static void main(String[] args) throws Exception {
    var classes = Classes.in(Path.of(args[0]));
    Field field = System.getenv().getClass().getDeclaredField("m");
    field.setAccessible(true);
    Map<String, Object> environment = cast(field.get(System.getenv()));
    List<Map<String, Object>> cases =
        cast(new Gson().fromJson(Files.readString(Path.of(args[2])), List.class));
    List<Object> records = new ArrayList<>();
    for (var input : cases) {
      var observe = new Observe(classes, args[1], input);
      environment.putAll(observe.part("env"));
      records.add(observe.run());
      observe.part("env").keySet().forEach(environment::remove);
    }
    Files.writeString(Path.of(args[3]), new Gson().toJson(records));
  }

  @SuppressWarnings("unchecked")
  private static <T> T cast(Object value) {
    return (T) value;
  }

  private Map<String, Object> part(String key) {
    return cast(input.getOrDefault(key, Map.of()));
  }

  private Map<String, Object> run() {
    Map<String, String> config = new HashMap<>();
    part("config").forEach((key, value) -> config.put(pack + ":" + key, (String) value));
    var test =
        PulumiTestInternal.builder()
            .config(config)
            .monitorDecorator(unused -> new Recorder(token, part("returns"), record))
            .build();
    List<Throwable> errors = new ArrayList<>();
    var result =
        test.runTest(
            context -> {
              try {
                act();
              } catch (InvocationTargetException error) {
                errors.add(error.getCause());
              } catch (ReflectiveOperationException error) {
                errors.add(error);
              }
            });
    PulumiTest.cleanup();
    errors.addAll(result.exceptions());
    return errors.isEmpty() ? record : Map.of("error", errors.get(0).toString());
  }

  private void act() throws ReflectiveOperationException {
    switch ((String) input.get("do")) {
      case "create" -> create();
      case "get" -> get();
      case "invoke" -> invoke("Plain", CompletableFuture.class);
      case "invokeOutput" -> invoke("", Output.class);
      case "config" -> config();
      case "rehydrate" -> rehydrate();
      default -> throw new NoSuchMethodException("there is no action " + input.get("do"));
    }
  }

  private Class<?> resource(String type) {
    return classes.stream()
        .filter(it -> it.isAnnotationPresent(ResourceType.class))
        .filter(it -> it.getAnnotation(ResourceType.class).type().equals(type))
        .findFirst()
        .orElseThrow();
  }

  private String root() {
    return resource("pulumi:providers:" + pack).getPackageName();
  }

  private CustomResourceOptions options() {
    var wanted = part("options");
    List<String> aliases = cast(wanted.getOrDefault("aliases", List.of()));
    List<String> secrets = cast(wanted.getOrDefault("secretOutputs", List.of()));
    return CustomResourceOptions.builder()
        .version((String) wanted.get("version"))
        .pluginDownloadURL((String) wanted.get("pluginDownloadURL"))
        .aliases(aliases.stream().map(it -> Output.of(Alias.builder().type(it).build())).toList())
        .additionalSecretOutputs(secrets)
        .build();
  }

  private void create() throws ReflectiveOperationException {
    var constructor =
        Arrays.stream(resource(token).getConstructors())
            .filter(it -> it.getParameterCount() == 3)
            .findFirst()
            .orElseThrow();
    Object args = Values.given(part("inputs"), constructor.getParameterTypes()[1]);
    Object resource = constructor.newInstance(input.get("name"), args, options());
    record.put("outputs", Values.outputs(resource, part("returns")));
  }

  private void get() throws ReflectiveOperationException {
    Method get =
        Arrays.stream(resource(token).getMethods())
            .filter(it -> it.getName().equals("get") && it.getParameterCount() == 4)
            .findFirst()
            .orElseThrow();
    Object state = Values.given(part("inputs"), get.getParameterTypes()[2]);
    Object resource = get.invoke(null, input.get("name"), Output.of("known-id"), state, options());
    record.put("outputs", Values.outputs(resource, part("returns")));
  }

  private void invoke(String ending, Class<?> gives) throws ReflectiveOperationException {
    String[] parts = token.split(":");
    String module = parts[1].replaceAll("/[^/]*$", "").replace('/', '_');
    String home = module.equals("index") ? root() : root() + "." + module;
    Method method =
        classes.stream()
            .filter(it -> (it.getPackageName() + "_").matches(home + "__?"))
            .flatMap(it -> Arrays.stream(it.getDeclaredMethods()))
            .filter(it -> it.getName().matches(parts[2] + ending + "_*"))
            .filter(it -> it.getReturnType() == gives)
            .filter(it -> Arrays.asList(it.getParameterTypes()).contains(InvokeOptions.class))
            .min(
                Comparator.comparing(Method::getName)
                    .thenComparing(it -> it.getParameterTypes()[0] != Output.class))
            .orElseThrow();
    List<String> order = cast(input.get("order"));
    Type[] types = method.getGenericParameterTypes();
    Object[] arguments = new Object[types.length];
    for (int at = 0; at < types.length - 1; at++) {
      Object json = order == null ? part("inputs") : part("inputs").get(order.get(at));
      arguments[at] = Values.given(json, types[at]);
    }
    arguments[types.length - 1] =
        new InvokeOptions(null, null, (String) part("options").get("version"));
    Object answer = method.invoke(null, arguments);
    answer = Values.read(answer instanceof CompletableFuture<?> future ? future.join() : answer);
    record.put(
        "outputs", Boolean.TRUE.equals(input.get("unwraps")) ? Map.of("result", answer) : answer);
  }

  private void config() throws ReflectiveOperationException {
    Class<?> config = Class.forName(root() + ".Config");
    Method getter =
        Arrays.stream(config.getDeclaredMethods())
            .filter(it -> it.getName().matches(token + "_?"))
            .findFirst()
            .orElseThrow();
    record.put("value", Values.read(getter.invoke(config.getConstructor().newInstance())));
  }

  private void rehydrate() {
    String urn = "urn:pulumi:stack::project::" + token + "::" + input.get("name");
    var reference = Map.of(Recorder.SIGNATURE, REFERENCE, "urn", urn, "id", "id");
    Object resource =
        new Deserializer(PulumiTestInternal.mockLog())
            .deserialize(Serializer.createValue(reference))
            .getValueNullable();
    record.put("token", ((Resource) resource(token).cast(resource)).pulumiResourceType());
  }
}
