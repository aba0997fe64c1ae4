import com.pulumi.Context;
import com.pulumi.core.Output;
import com.pulumi.time.Static;
import com.pulumi.time.StaticArgs;
import com.pulumi.time.TimeFunctions;
import com.pulumi.time.outputs.Rfc3339ParseResult;
import java.util.List;

/** The program of `calls_a_provider_function` in deploy.rs. */
final class ParseTime {
  public static void main(String[] args) throws Exception {
    Inline.apply(args[0], ctx -> program(ctx, args[1]));
  }

  private static void program(Context ctx, String timestamp) {
    var resource = new Static("static", StaticArgs.builder().rfc3339(timestamp).build());
    var known = resource.rfc3339().applyValue(it -> say("known", it));
    ctx.export(
        "plain",
        Output.of(TimeFunctions.rfc3339ParsePlain(timestamp)).applyValue(ParseTime::parts));
    ctx.export(
        "lifted", TimeFunctions.rfc3339Parse(known).applyValue(it -> say("parsed", parts(it))));
    ctx.export(
        "secret",
        TimeFunctions.rfc3339Parse(Output.ofSecret(timestamp)).applyValue(ParseTime::parts));
  }

  private static <T> T say(String word, T value) {
    System.out.println(word);
    return value;
  }

  private static List<Object> parts(Rfc3339ParseResult parsed) {
    return List.of(parsed.unix(), parsed.weekdayName(), parsed.isoWeek());
  }
}
