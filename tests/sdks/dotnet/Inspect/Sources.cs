using System.Xml.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

/// <summary>What needs the compiler.</summary>
static class Sources
{
    private static readonly MetadataReference[] References = Directory
        .GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location)!, "System.*.dll")
        .Append(typeof(Pulumi.Resource).Assembly.Location)
        .Select(path => MetadataReference.CreateFromFile(path))
        .ToArray();

    public static void Emit(string folder, string dll)
    {
        var name = Path.GetFileNameWithoutExtension(Directory.GetFiles(folder, "*.csproj").Single());
        // Pulumi's own SDKs read their version from this resource.
        var version = new ResourceDescription($"{name}.version.txt", () => File.OpenRead(Path.Combine(folder, "version.txt")), true);
        var compilation = CSharpCompilation.Create(name, Trees(folder), References, Options(OutputKind.DynamicallyLinkedLibrary));
        Refuse(compilation.Emit(dll, manifestResources: new[] { version }).Diagnostics.Where(it => it.Severity == DiagnosticSeverity.Error));
    }

    /// <summary>Refuses what the generated project does when warnings are errors.</summary>
    public static void Check(string folder)
    {
        var options = Options(OutputKind.DynamicallyLinkedLibrary).WithWarningLevel(6);
        var compilation = CSharpCompilation.Create("Sdk", Trees(folder, DocumentationMode.Diagnose), References, options);
        Refuse(compilation.GetDiagnostics().Where(it => it.Severity >= DiagnosticSeverity.Warning && it.Id != "CS1591"));
    }

    public static object Parse(string folder)
    {
        var roots = Trees(folder).Select(tree => tree.GetRoot()).ToList();
        var comments = roots.SelectMany(root => root.DescendantTrivia()).Where(it => it.IsKind(SyntaxKind.SingleLineDocumentationCommentTrivia));
        var unmarked = comments.Select(comment => string.Join('\n', comment.ToFullString().Trim().Split('\n').Select(line => line.TrimStart()[3..])));
        var identifiers = roots.SelectMany(root => root.DescendantTokens()).Where(it => it.IsKind(SyntaxKind.IdentifierToken));
        return new
        {
            docs = unmarked.Distinct().Select(xml => XElement.Parse($"<doc>{xml}</doc>").Value),
            identifiers = identifiers.Select(token => token.ValueText).Distinct(),
        };
    }

    public static void CheckPrograms(string dll, string[] programs)
    {
        var references = References.Append(MetadataReference.CreateFromFile(dll));
        var empty = CSharpCompilation.Create("Example", null, references, Options(OutputKind.ConsoleApplication));
        var diagnostics = programs.SelectMany(text => empty.AddSyntaxTrees(CSharpSyntaxTree.ParseText(text, path: text)).GetDiagnostics());
        // The example of a deprecated resource has to use it.
        Refuse(diagnostics.Where(it => it.Severity >= DiagnosticSeverity.Warning && it.Id != "CS0618"));
    }

    /// <summary>Compiles a program and runs it in this process.</summary>
    public static void RunProgram(string dll, string program)
    {
        var references = References.Append(MetadataReference.CreateFromFile(dll));
        var trees = new[] { CSharpSyntaxTree.ParseText(program) };
        using var image = new MemoryStream();
        var emitted = CSharpCompilation.Create("Example", trees, references, Options(OutputKind.ConsoleApplication)).Emit(image);
        Refuse(emitted.Diagnostics.Where(it => it.Severity == DiagnosticSeverity.Error));
        var sdk = System.Reflection.Assembly.LoadFrom(dll);
        AppDomain.CurrentDomain.AssemblyResolve += (_, wanted) => wanted.Name == sdk.FullName ? sdk : null;
        System.Reflection.Assembly.Load(image.ToArray()).EntryPoint!.Invoke(null, new object[] { Array.Empty<string>() });
    }

    private static CSharpCompilationOptions Options(OutputKind kind) => new(kind, nullableContextOptions: NullableContextOptions.Enable);

    private static IEnumerable<SyntaxTree> Trees(string folder, DocumentationMode comments = DocumentationMode.Parse) => Directory
        .GetFiles(folder, "*.cs", SearchOption.AllDirectories)
        .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), new(documentationMode: comments), path));

    private static void Refuse(IEnumerable<Diagnostic> diagnostics)
    {
        if (string.Join('\n', diagnostics.Take(20)) is { Length: > 0 } message)
        {
            Console.Error.WriteLine(message);
            Environment.Exit(1);
        }
    }
}
