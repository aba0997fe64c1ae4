import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Modifier;
import java.nio.file.Path;

/** Prints a line for each public name and signature of the classes in a folder. */
final class Api {
  public static void main(String[] args) throws Exception {
    var out = new StringBuilder();
    for (Class<?> type : Classes.in(Path.of(args[0]))) {
      if (!Modifier.isPublic(type.getModifiers())) {
        continue;
      }
      print(out, type, type.toGenericString() + " extends " + type.getGenericSuperclass());
      for (var field : type.getDeclaredFields()) {
        print(out, field, field.toGenericString());
      }
      for (var constructor : type.getDeclaredConstructors()) {
        print(out, constructor, constructor.toGenericString());
      }
      for (var method : type.getDeclaredMethods()) {
        // No program can tell whether a method of a final class is final too.
        String line = method.toGenericString();
        print(
            out,
            method,
            Modifier.isFinal(type.getModifiers()) ? line.replace(" final ", " ") : line);
      }
    }
    System.out.print(out);
  }

  private static void print(StringBuilder out, AnnotatedElement element, String line) {
    if (line.startsWith("public ")) {
      out.append(line).append('\n');
      if (element.isAnnotationPresent(Deprecated.class)) {
        out.append("deprecated ").append(line).append('\n');
      }
    }
  }
}
