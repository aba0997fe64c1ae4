using System.Reflection;
using Pulumi;
using Pulumi.Serialization;

/// <summary>A type as lines: what a program can name, and what the runtime finds by reflection.</summary>
static class Api
{
    private const BindingFlags Declared = BindingFlags.Public | BindingFlags.Instance | BindingFlags.Static | BindingFlags.DeclaredOnly;
    private static readonly NullabilityInfoContext Nullability = new();

    public static IEnumerable<string> Lines(Type type)
    {
        var lines = new List<string> { $"class : {type.BaseType} {type.Attributes & (TypeAttributes.Abstract | TypeAttributes.Sealed)}" };
        lines.AddRange(type.GetMembers(Declared).Select(Signature).OfType<string>());
        lines.AddRange(type.GetMembers(Declared).Append(type).Where(it => it.IsDefined(typeof(ObsoleteAttribute))).Select(it => $"obsolete {it.Name}"));
        lines.AddRange(Engine.Outputs(type).Select(it => $"output {it.Key} {it.Value.Name}"));
        foreach (var (name, member) in Engine.Inputs(type))
        {
            var input = member.GetCustomAttribute<InputAttribute>()!;
            lines.Add($"input {name} json={input.Json}");
            // Pulumi's SDK calls a data source's nested input required if it is always among the results. Ours need not.
            if (!(input.Required && type.Namespace!.EndsWith(".Inputs") && type.Name.StartsWith("Get")))
            {
                lines.Add($"input {name} required={input.Required}");
            }
        }
        if (type.GetCustomAttribute<ResourceTypeAttribute>() is { } resource)
        {
            lines.Add($"resource {resource.Type} {resource.Version}");
        }
        if (type.IsDefined(typeof(OutputTypeAttribute)))
        {
            lines.AddRange(Engine.OutputConstructor(type).GetParameters().Select(it => $"filled {Engine.WireName(it)} {it.ParameterType}"));
        }
        return lines.Select(line => $"{type} {line}");
    }

    private static string? Signature(MemberInfo member) => member switch
    {
        FieldInfo field => $"field {field.Name} {Spell(Nullability.Create(field))} {field.Attributes}",
        PropertyInfo property => $"property {property.Name} {Spell(Nullability.Create(property))} set={property.SetMethod?.IsPublic}",
        ConstructorInfo constructor => $"new({Parameters(constructor)})",
        MethodInfo { IsSpecialName: false } method => $"method {method.Name}({Parameters(method)}) {method.ReturnType} static={method.IsStatic}",
        _ => null,
    };

    private static string Parameters(MethodBase method)
        => string.Join(", ", method.GetParameters().Select(it => $"{Spell(Nullability.Create(it))} {it.Name}{(it.IsOptional ? " =" : "")}"));

    private static string Spell(NullabilityInfo info)
        => $"{info.Type}<{string.Join(",", info.GenericTypeArguments.Select(it => it.ReadState))}>{info.ReadState}";
}
