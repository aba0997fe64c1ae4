import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/**
 * Runs javac for each file of arguments that a line of its input names, and prints the exit code.
 * The messages go beside that file. One JVM for all spares each run most of its time.
 */
final class Compile {
  public static void main(String[] args) throws IOException {
    var jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String job = jobs.readLine(); job != null; job = jobs.readLine()) {
      try (var log = Files.newOutputStream(Path.of(job + ".log"))) {
        System.out.println(ToolProvider.getSystemJavaCompiler().run(null, log, log, "@" + job));
      }
    }
  }
}
