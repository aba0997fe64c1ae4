import com.pulumi.core.Output;
import com.pulumi.core.internal.Internal;
import com.pulumi.test.Mocks;
import com.pulumi.test.PulumiTest;
import com.pulumi.test.TestOptions;
import io.acme.kettles.KettleFunctions_;
import io.acme.kettles.Lid;
import io.acme.kettles.LidArgs_;
import io.acme.kettles.enums.LidMetal;
import io.acme.kettles.enums.LidTrim;
import io.acme.kettles.inputs.GetBrewArgs;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Uses enums and provider functions as a typed program does, and prints what comes of it. */
final class Kettle implements Mocks {
  private boolean isPreview;

  public static void main(String[] args) {
    var mocks = new Kettle();
    PulumiTest.withMocks(mocks).runTest(ctx -> update()).throwOnError();
    PulumiTest.cleanup();
    mocks.isPreview = true;
    var preview = TestOptions.builder().preview(true).build();
    PulumiTest.withMocks(mocks).withOptions(preview).runTest(ctx -> preview()).throwOnError();
  }

  private static void update() {
    var builder = LidArgs_.builder().metal(LidMetal.CastIron).trims(LidTrim.Gold, LidTrim.None);
    var first = builder.build();
    var second = builder.metal("tin").trims("none").build();
    show(new Lid("first", first).metal());
    show(new Lid("second", second).note());

    show(KettleFunctions_.join("-", List.of("a", "b")));
    show(KettleFunctions_.join(Output.ofSecret("-")));
    System.out.println(KettleFunctions_.joinPlain("+").join());
    show(KettleFunctions_.measure(null, 2.0).applyValue(it -> it.litres()));
    show(KettleFunctions_.wait_());
  }

  /** The note is known, but its lid does not exist yet. */
  private static void preview() {
    var note = new Lid("planned").sealed().applyValue(it -> "sealed: " + it);
    show(note);
    show(KettleFunctions_.getBrew(GetBrewArgs.builder().name(note).build()));
  }

  private static void show(Output<?> output) {
    var data = Internal.of(output).getDataAsync().join();
    Object value = data.isKnown() ? data.getValueNullable() : "unknown";
    System.out.println(data.isSecret() ? "secret " + value : value);
  }

  @Override
  public CompletableFuture<ResourceResult> newResourceAsync(ResourceArgs args) {
    System.out.println(args.name + " " + new TreeMap<>(args.inputs));
    var id = isPreview ? Optional.<String>empty() : Optional.of("id");
    Object state = isPreview ? Map.of("sealed", true) : args.inputs;
    return CompletableFuture.completedFuture(ResourceResult.of(id, state));
  }

  @Override
  public CompletableFuture<Map<String, Object>> callAsync(CallArgs args) {
    System.out.println(args.token + " " + new TreeMap<>(args.args));
    return CompletableFuture.completedFuture(Map.of("result", "answer", "litres", 1.5));
  }
}
