using System.Reflection;
using System.Text.Json.Nodes;
using System.Text.Json.Serialization;
using Pulumi;
using Pulumi.Serialization;

/// <summary>Runs behaviour cases through an SDK's public members.</summary>
sealed class Observer
{
    private readonly Type[] _types;
    private readonly string _package;

    public Observer(Assembly sdk, string package) => (_types, _package) = (sdk.GetExportedTypes(), package);

    public JsonNode Observe(JsonNode? testCase)
    {
        var variables = Entries(testCase!["env"]).ToList();
        variables.ForEach(it => Environment.SetEnvironmentVariable(it.Key, (string)it.Value!));
        Engine.Settings.Clear();
        Entries(testCase["config"]).ToList().ForEach(it => Engine.Settings[$"{_package}:{it.Key}"] = (string)it.Value!);
        (Engine.Returns, Engine.Record) = (testCase["returns"]?.AsObject() ?? new(), new());
        try
        {
            Run((string)testCase["do"]!, (string)testCase["token"]!, testCase);
            return Engine.Record;
        }
        catch (TargetInvocationException error)
        {
            return new JsonObject { ["error"] = error.GetBaseException().Message };
        }
        finally
        {
            variables.ForEach(it => Environment.SetEnvironmentVariable(it.Key, null));
        }
    }

    private void Run(string action, string token, JsonNode testCase)
    {
        if (action == "config")
        {
            var setting = _types.Single(it => it.Name == "Config" && it.IsAbstract).GetProperties().Single(it => Spells(it.Name, token));
            Engine.Record["value"] = Read(setting.GetValue(null));
            return;
        }
        object? result;
        if (action is "invoke" or "invokeOutput")
        {
            var method = Function(token).GetMethods().First(it => it.Name == (action == "invoke" ? "InvokeAsync" : "Invoke"));
            var returned = method.Invoke(null, Arguments(method, testCase))!;
            Engine.Record["resultIsSecret"] = returned is IValue { IsSecret: true };
            result = returned is IValue output ? output.Value : returned.GetType().GetProperty("Result")!.GetValue(returned);
            result = (bool?)testCase["unwraps"] == true ? new Dictionary<string, object?> { ["result"] = result } : result;
        }
        else
        {
            var type = _types.Single(it => it.GetCustomAttribute<ResourceTypeAttribute>()?.Type == token);
            var constructor = type.GetConstructors().Single(it => it.GetParameters().Length == 3);
            result = action switch
            {
                "create" => constructor.Invoke(Arguments(constructor, testCase)),
                "get" => type.GetMethod("Get")!.Invoke(null, Arguments(type.GetMethod("Get")!, testCase)),
                _ => constructor.Invoke(new object?[] { "name", null, new CustomResourceOptions { Urn = "urn" } }),
            };
            Engine.Record["token"] ??= result!.GetType().GetCustomAttribute<ResourceTypeAttribute>()!.Type;
        }
        var outputs = Read(result)!.AsObject().Where(it => Engine.Returns.ContainsKey(it.Key));
        Engine.Record["outputs"] = Engine.ObjectOf(outputs.Select(it => (it.Key, Engine.Serialize(it.Value))));
    }

    /// <summary>The static class whose code holds the token.</summary>
    private Type Function(string token) => _types.Where(it => it.IsAbstract).Single(type =>
    {
        const byte LoadString = 0x72, StringTable = 0x70;
        var code = type.GetMethod("InvokeAsync")?.GetMethodBody()!.GetILAsByteArray() ?? Array.Empty<byte>();
        var loads = Enumerable.Range(0, Math.Max(0, code.Length - 4)).Where(at => code[at] == LoadString && code[at + 4] == StringTable);
        var constant = type.GetField("_Token", BindingFlags.NonPublic | BindingFlags.Static)?.GetRawConstantValue();
        return token.Equals(constant) || loads.Any(at => type.Module.ResolveString(BitConverter.ToInt32(code, at + 1)) == token);
    });

    private static object?[] Arguments(MethodBase method, JsonNode testCase)
    {
        var options = testCase["options"] ?? new JsonObject();
        var (version, url) = ((string?)options["version"], (string?)options["pluginDownloadURL"]);
        IEnumerable<string> Texts(string key) => options[key]?.AsArray().Select(it => (string)it!) ?? Enumerable.Empty<string>();
        var order = testCase["order"]?.AsArray() ?? new();
        object? Argument(ParameterInfo parameter) => parameter.Name switch
        {
            _ when parameter.Position < order.Count
                => testCase["inputs"]![(string)order[parameter.Position]!] is { } value ? Build(value, parameter.ParameterType) : null,
            "name" => (string)testCase["name"]!,
            "id" => (Input<string>)"known-id",
            _ when parameter.ParameterType == typeof(InvokeOptions) => new InvokeOptions { Version = version, PluginDownloadURL = url },
            "options" => new CustomResourceOptions
            {
                Version = version,
                PluginDownloadURL = url,
                Aliases = Texts("aliases").Select(type => (Input<Alias>)new Alias { Type = type }).ToList(),
                AdditionalSecretOutputs = Texts("secretOutputs").ToList(),
            },
            _ => BuildArgs(testCase["inputs"]!, parameter.ParameterType),
        };
        return method.GetParameters().Select(Argument).ToArray();
    }

    private static object BuildArgs(JsonNode json, Type type)
    {
        var args = Activator.CreateInstance(type)!;
        // A property and the field behind it are declared side by side, so both kinds come in the same order.
        var inputs = Engine.Inputs(type);
        var fields = inputs.Values.OfType<FieldInfo>().OrderBy(it => it.MetadataToken).ToList();
        var backed = type.GetProperties(BindingFlags.Public | BindingFlags.Instance).Except(inputs.Values).OrderBy(it => it.MetadataToken).ToList();
        foreach (var (name, value) in json.AsObject())
        {
            var property = (PropertyInfo)(inputs[name] is FieldInfo field ? backed[fields.IndexOf(field)] : inputs[name]);
            if ((value as JsonObject)?["$initializer"] is { } elements)
            {
                Add(property.GetValue(args)!, elements);
            }
            else
            {
                property.SetValue(args, Build((value as JsonObject)?["$output"] ?? value!, property.PropertyType));
            }
        }
        return args;
    }

    private static object Build(JsonNode json, Type type)
    {
        var definition = type.IsGenericType ? type.GetGenericTypeDefinition() : type;
        if (definition == typeof(Input<>))
        {
            var plain = type.GenericTypeArguments[0];
            var conversion = type.GetMethods().Single(it => it.Name == "op_Implicit" && it.GetParameters()[0].ParameterType == plain);
            return conversion.Invoke(null, new[] { Build(json, plain) })!;
        }
        var isMutable = new[] { typeof(InputList<>), typeof(InputMap<>), typeof(List<>), typeof(Dictionary<,>) }.Contains(definition);
        return isMutable ? Add(Activator.CreateInstance(type)!, json) : Engine.Deserialize(json, type, BuildArgs)!;
    }

    /// <summary>Does what a collection initializer does.</summary>
    private static object Add(object collection, JsonNode json)
    {
        var add = collection.GetType().GetMethods().First(it => it.Name == "Add");
        var type = add.GetParameters().Last().ParameterType;
        object Element(JsonNode? element)
        {
            if (!type.IsArray)
            {
                return Build(element!, type);
            }
            var one = Array.CreateInstance(type.GetElementType()!, 1);
            one.SetValue(Build(element!, type.GetElementType()!), 0);
            return one;
        }
        var calls = json is JsonArray list ? list.Select(it => new[] { Element(it) }) : Entries(json).Select(it => new[] { it.Key, Element(it.Value) });
        calls.ToList().ForEach(arguments => add.Invoke(collection, arguments));
        return collection;
    }

    private static JsonNode? Read(object? value) => Engine.Serialize(value, holder =>
    {
        var type = holder.GetType();
        var members = holder is Resource ? Engine.Outputs(type).Select(it => (it.Key, it.Value.GetValue(holder)))
            : type.IsNested ? type.GetProperties().Select(it => (it.GetCustomAttribute<JsonPropertyNameAttribute>()!.Name, it.GetValue(holder)))
            : Engine.OutputConstructor(type).GetParameters().Zip(type.GetFields(), (it, field) => (Engine.WireName(it), field.GetValue(holder)));
        return Engine.ObjectOf(members.Select(it => (it.Item1, Read(it.Item2))));
    });

    private static bool Spells(string member, string name) => member.Equals(name, StringComparison.OrdinalIgnoreCase);

    private static IEnumerable<KeyValuePair<string, JsonNode?>> Entries(JsonNode? json) => json?.AsObject() ?? new JsonObject();
}
