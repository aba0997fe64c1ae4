import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The classes in a folder of the class path. */
final class Classes {
  static List<Class<?>> in(Path folder) throws IOException, ClassNotFoundException {
    List<Class<?>> classes = new ArrayList<>();
    try (var files = Files.walk(folder)) {
      for (Path file : files.filter(it -> it.toString().endsWith(".class")).sorted().toList()) {
        String name = folder.relativize(file).toString().replaceAll("\\.class$", "");
        classes.add(Class.forName(name.replace('/', '.'), false, Classes.class.getClassLoader()));
      }
    }
    return classes;
  }
}
