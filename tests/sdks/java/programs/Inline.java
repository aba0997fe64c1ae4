import com.pulumi.Context;
import com.pulumi.automation.AutomationException;
import com.pulumi.automation.LocalWorkspace;
import com.pulumi.automation.LocalWorkspaceOptions;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Runs a program in this process, on the stack in the current folder. */
final class Inline {
  static void apply(String action, Consumer<Context> program) throws Exception {
    var options = LocalWorkspaceOptions.builder().program(program).build();
    var stack = LocalWorkspace.selectStack("test", Path.of("").toAbsolutePath(), options);
    try {
      if (action.equals("up")) {
        stack.up();
      } else if (action.equals("preview")) {
        stack.preview();
      } else {
        stack.destroy();
      }
    } catch (AutomationException error) {
      // After an update that has succeeded, Pulumi fails to read any output that is no string.
      if (!String.valueOf(error.getCause()).contains("Expected a string but was BEGIN_")) {
        throw error;
      }
    }
  }
}
