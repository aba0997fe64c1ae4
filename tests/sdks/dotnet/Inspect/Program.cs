// Reads and runs a .NET SDK.
//
//   Inspect emit DIR DLL                                  compiles the sources in DIR
//   Inspect check DIR...                                  type-checks each, with warnings as errors
//   Inspect parse DIR                                     every doc comment and identifier, as JSON
//   Inspect examples DLL PROGRAMS.json                    type-checks each program
//   Inspect run DLL PROGRAM.cs CASE.json                  runs a program in its folder, and prints what it did
//   Inspect api DLL                                       a line for each public name and signature
//   Inspect observe DLL PACKAGE CASES.json RECORDS.json   writes a record of each behaviour case

using System.Reflection;
using System.Text.Json;
using System.Text.Json.Nodes;
using Pulumi.Serialization;

switch (args[0])
{
    case "emit":
        Sources.Emit(args[1], args[2]);
        break;
    case "check":
        Array.ForEach(args[1..], Sources.Check);
        break;
    case "parse":
        Console.WriteLine(JsonSerializer.Serialize(Sources.Parse(args[1])));
        break;
    case "examples":
        Sources.CheckPrograms(args[1], JsonSerializer.Deserialize<string[]>(File.ReadAllText(args[2]))!);
        break;
    case "run":
        var given = JsonNode.Parse(File.ReadAllText(args[3]))!;
        foreach (var (key, value) in given["config"]!.AsObject().Concat(given["secrets"]!.AsObject()))
        {
            Engine.Settings[$":{key}"] = value!.ToString();
        }
        var returns = given["returns"]!.AsObject().Concat(given["answers"]!.AsObject());
        Engine.Returns = Engine.ObjectOf(returns.Select(it => (it.Key, Engine.Serialize(it.Value))));
        Engine.Run = new() { ["resources"] = new JsonObject(), ["calls"] = new JsonObject() };
        Directory.SetCurrentDirectory(Path.GetDirectoryName(args[2])!);
        Sources.RunProgram(args[1], File.ReadAllText(args[2]));
        Console.WriteLine(Engine.Run.ToJsonString());
        break;
    case "api":
        Console.WriteLine(string.Join('\n', Assembly.LoadFrom(args[1]).GetExportedTypes().SelectMany(Api.Lines)));
        break;
    case "observe":
        var observer = new Observer(Assembly.LoadFrom(args[1]), args[2]);
        var records = JsonNode.Parse(File.ReadAllText(args[3]))!.AsArray().Select(observer.Observe);
        File.WriteAllText(args[4], new JsonArray(records.ToArray()).ToJsonString());
        break;
}
