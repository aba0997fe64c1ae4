import com.google.gson.Gson;
import com.sun.source.doctree.DocCommentTree;
import com.sun.source.doctree.DocTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.DocTreeScanner;
import com.sun.source.util.DocTrees;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.tools.ToolProvider;

/** Prints the doc comments and identifiers of the sources in a folder, as JSON. */
final class Parse extends TreePathScanner<Void, Void> {
  /** Any other part of a comment, such as a tag or an error, came out of a description. */
  private static final Set<DocTree.Kind> HARMLESS =
      EnumSet.of(
          DocTree.Kind.DOC_COMMENT,
          DocTree.Kind.TEXT,
          DocTree.Kind.ENTITY,
          DocTree.Kind.START_ELEMENT,
          DocTree.Kind.ATTRIBUTE,
          DocTree.Kind.END_ELEMENT,
          DocTree.Kind.DEPRECATED,
          DocTree.Kind.CODE);

  private final List<String> docs = new ArrayList<>();
  private final Set<String> identifiers = new TreeSet<>();
  private final DocTrees trees;

  private Parse(DocTrees trees) {
    this.trees = trees;
  }

  public static void main(String[] args) throws IOException {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    try (var files = Files.walk(Path.of(args[0]))) {
      var paths = files.filter(it -> it.toString().endsWith(".java")).toList();
      var sources = manager.getJavaFileObjectsFromPaths(paths);
      var task = (JavacTask) compiler.getTask(null, manager, null, null, null, sources);
      var parse = new Parse(DocTrees.instance(task));
      task.parse().forEach(unit -> parse.scan(new TreePath(unit), null));
      var json = new Gson().toJson(Map.of("docs", parse.docs, "identifiers", parse.identifiers));
      System.out.writeBytes(json.getBytes(StandardCharsets.UTF_8));
      System.out.flush();
    }
  }

  @Override
  public Void scan(Tree tree, Void none) {
    if (tree instanceof IdentifierTree it) {
      identifiers.add(it.getName().toString());
    } else if (tree instanceof ClassTree it) {
      declare(it, it.getSimpleName());
    } else if (tree instanceof MethodTree it) {
      declare(it, it.getName());
    } else if (tree instanceof VariableTree it) {
      declare(it, it.getName());
    }
    return super.scan(tree, none);
  }

  private void declare(Tree tree, CharSequence name) {
    identifiers.add(name.toString());
    var path = new TreePath(getCurrentPath(), tree);
    DocCommentTree comment = trees.getDocCommentTree(path);
    if (comment == null) {
      return;
    }
    new DocTreeScanner<Void, Void>() {
      @Override
      public Void scan(DocTree part, Void none) {
        if (part != null && !HARMLESS.contains(part.getKind())) {
          throw new IllegalStateException("Javadoc acts on `" + part + "` in " + name);
        }
        return super.scan(part, none);
      }
    }.scan(comment, null);
    docs.add(
        trees
            .getDocComment(path)
            .replaceAll("</?code>", "`")
            .replaceAll("<pre class=\"(\\w*)\">", "```$1")
            .replace("</pre>", "```")
            .replaceAll("<p>|<br>", "")
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&#64;", "@")
            .replace("&#42;", "*")
            .replace("&#92;", "\\")
            .replace("&amp;", "&"));
  }
}
