using System.Collections;
using System.Collections.Immutable;
using System.Reflection;
using System.Text.Json.Nodes;

namespace Pulumi.Serialization;

/// <summary>
/// Answers requests and records them. It reads and fills an SDK's classes by reflection, under the rules of Pulumi's
/// runtime, and throws where that runtime does.
/// </summary>
public static class Engine
{
    public const BindingFlags AnyInstance = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

    public static Dictionary<string, string> Settings { get; } = new();
    public static JsonObject Returns { get; set; } = new();
    public static JsonObject Record { get; set; } = new();

    /// <summary>What a whole program has done, while one runs. Its resources then give their inputs back.</summary>
    public static JsonObject? Run { get; set; }

    internal static void Export(IDictionary<string, object?> outputs)
    {
        static JsonNode? Result(object value) => ObjectOf(value.GetType().GetFields()
            .Select(field => (char.ToLowerInvariant(field.Name[0]) + field.Name[1..], Serialize(field.GetValue(value), Result))));
        Run!["outputs"] = Serialize(outputs, Result);
    }

    internal static void Register(Resource resource, string token, ResourceArgs? args, CustomResourceOptions options)
    {
        var inputs = Run is null ? null : Serialize(args);
        Run?["resources"]!.AsObject().Add(resource.Key, new JsonObject
        {
            ["inputs"] = inputs,
            ["provider"] = options.Provider?.Key.Split(' ')[1],
            ["dependencies"] = Sorted(options.DependsOn.Output.Value.Select(it => it.Key)),
            ["ignoreChanges"] = Sorted(options.IgnoreChanges),
            ["protect"] = options.Protect,
        });
        if (options.Urn is null)
        {
            Note(token, args, options.Version, options.PluginDownloadURL);
            Record["aliases"] = Sorted(options.Aliases.Select(alias => alias.Output.Value.Type!.Output.Value));
            Record["secretOutputs"] = Sorted(options.AdditionalSecretOutputs);
            if (options.Id?.Output.Value is { Length: > 0 } id)
            {
                Record["id"] = id;
            }
        }
        foreach (var (name, property) in Outputs(resource.GetType()))
        {
            if (property.PropertyType.GetGenericTypeDefinition() != typeof(Output<>))
            {
                throw new InvalidOperationException($"{property} is not an Output<T>");
            }
            var value = Deserialize(inputs?[name] ?? Returns[name], property.PropertyType.GenericTypeArguments[0]);
            property.SetValue(resource, Activator.CreateInstance(property.PropertyType, AnyInstance, null, new[] { value, false }, null));
        }
    }

    internal static Output<T> Invoke<T>(string token, InputArgs args, InvokeOptions? options)
    {
        Run?["calls"]!.AsObject().Add(token, Serialize(args));
        Note(token, args, options?.Version, options?.PluginDownloadURL);
        (Record["aliases"], Record["secretOutputs"]) = (new JsonArray(), new JsonArray());
        return new((T)Deserialize(Returns, typeof(T))!, Returns.ToJsonString().Contains("\"$secret\""));
    }

    /// <summary>A resource's outputs, by their wire names.</summary>
    public static Dictionary<string, PropertyInfo> Outputs(Type resource) => resource.GetProperties()
        .Where(property => property.IsDefined(typeof(OutputAttribute)))
        .ToDictionary(property => property.GetCustomAttribute<OutputAttribute>()!.Name ?? property.Name);

    /// <summary>The fields and properties that are sent, by their wire names.</summary>
    public static Dictionary<string, MemberInfo> Inputs(Type args) => args.GetMembers(AnyInstance)
        .Where(member => member.IsDefined(typeof(InputAttribute)))
        .ToDictionary(member => member.GetCustomAttribute<InputAttribute>()!.Name);

    public static ConstructorInfo OutputConstructor(Type type) => type.IsDefined(typeof(OutputTypeAttribute))
        ? type.GetConstructors(AnyInstance).Single(constructor => constructor.IsDefined(typeof(OutputConstructorAttribute)))
        : throw new InvalidOperationException($"{type} cannot be an output");

    public static string WireName(ParameterInfo parameter)
        => parameter.GetCustomAttribute<OutputConstructorParameterAttribute>()?.Name ?? parameter.Name!;

    /// <summary>The value as JSON, without nulls. <paramref name="other"/> takes the classes that are not inputs.</summary>
    public static JsonNode? Serialize(object? value, Func<object, JsonNode?>? other = null) => value switch
    {
        null => null,
        bool flag => flag,
        int number => number,
        double number => number,
        string text => text,
        System.Text.Json.JsonElement element => JsonNode.Parse(element.GetRawText()),
        JsonNode node => JsonNode.Parse(node.ToJsonString()),
        IValue input => MarkedIf(input.IsSecret, Serialize(input.Value, other)),
        InputArgs args => ObjectOf(Inputs(args.GetType()).Select(input => (input.Key, SerializeInput(args, input.Value)))),
        IDictionary map => ObjectOf(map.Keys.Cast<string>().Select(key => (key, Serialize(map[key], other)))),
        IList list when list.GetType().GetProperty("IsDefault")?.GetValue(list) is true => null,
        IList list => new JsonArray(list.Cast<object>().Select(element => Serialize(element, other)).ToArray()),
        _ => other is null ? throw new InvalidOperationException($"{value.GetType()} cannot be an input") : other(value),
    };

    public static JsonObject ObjectOf(IEnumerable<(string Key, JsonNode? Value)> entries)
        => new(entries.Where(entry => entry.Value is not null).Select(entry => KeyValuePair.Create(entry.Key, entry.Value)));

    /// <summary>Makes a value of one of the types that an output may have. Objects are made by <paramref name="other"/>, if given.</summary>
    public static object? Deserialize(JsonNode? json, Type type, Func<JsonNode, Type, object>? other = null)
    {
        json = (json as JsonObject)?["$secret"] ?? json;
        var definition = type.IsGenericType ? type.GetGenericTypeDefinition() : type;
        var element = type.GenericTypeArguments.LastOrDefault();
        if (definition == typeof(Nullable<>))
        {
            return json is null ? null : Deserialize(json, element!);
        }
        if (json is null)
        {
            return type.IsValueType ? Activator.CreateInstance(type) : null;
        }
        if (type == typeof(object))
        {
            return json;
        }
        if (type == typeof(bool) || type == typeof(int) || type == typeof(double) || type == typeof(string))
        {
            return System.Text.Json.JsonSerializer.Deserialize(json, type);
        }
        if (definition == typeof(ImmutableArray<>))
        {
            var add = type.GetMethod("Add")!;
            return json.AsArray().Aggregate(type.GetField("Empty")!.GetValue(null), (list, it) => add.Invoke(list, new[] { Deserialize(it, element!, other) }));
        }
        if (definition == typeof(ImmutableDictionary<,>))
        {
            var add = type.GetMethod("Add")!;
            return json.AsObject().Aggregate(type.GetField("Empty")!.GetValue(null), (map, it) => add.Invoke(map, new[] { it.Key, Deserialize(it.Value, element!, other) }));
        }
        if (other is not null)
        {
            return other(json, type);
        }
        var constructor = OutputConstructor(type);
        return constructor.Invoke(constructor.GetParameters().Select(it => Deserialize(json[WireName(it)], it.ParameterType)).ToArray());
    }

    private static JsonNode? SerializeInput(InputArgs args, MemberInfo member)
    {
        var attribute = member.GetCustomAttribute<InputAttribute>()!;
        var value = member is FieldInfo field ? field.GetValue(args) : ((PropertyInfo)member).GetValue(args);
        if (value is null)
        {
            return attribute.Required ? throw new ArgumentNullException(member.Name) : null;
        }
        return attribute.Json && value is IValue input
            ? MarkedIf(input.IsSecret, Serialize(input.Value)?.ToJsonString())
            : Serialize(value);
    }

    private static JsonNode? MarkedIf(bool isSecret, JsonNode? value) => isSecret ? new JsonObject { ["$secret"] = value } : value;

    private static void Note(string token, InputArgs? args, string? version, string? pluginDownloadURL)
    {
        (Record["token"], Record["inputs"]) = (token, Serialize(args ?? ResourceArgs.Empty));
        (Record["version"], Record["pluginDownloadURL"]) = (version, pluginDownloadURL);
    }

    private static JsonArray Sorted(IEnumerable<string> texts)
        => new(texts.Distinct().OrderBy(text => text, StringComparer.Ordinal).Select(text => (JsonNode?)text).ToArray());
}
