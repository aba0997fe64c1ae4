// The rest of what generated SDKs and examples use of Pulumi's runtime. Whatever would reach the engine goes to `Engine`.

using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using System.Text.Json;
using Pulumi.Serialization;

namespace Pulumi;

public abstract class InputArgs { }

public abstract class ResourceArgs : InputArgs
{
    public static readonly ResourceArgs Empty = new None();
    private sealed class None : ResourceArgs { }
}

public abstract class InvokeArgs : InputArgs
{
    public static readonly InvokeArgs Empty = new None();
    private sealed class None : InvokeArgs { }
}

public abstract class CallArgs : InputArgs
{
    public static readonly CallArgs Empty = new None();
    private sealed class None : CallArgs { }
}

public class Resource
{
    /// <summary>Its type and its name.</summary>
    internal string Key { get; private protected init; } = "";

    public Output<string> Urn { get; } = Output.Create("urn");
    public string GetResourceName() => "";
    public string GetResourceType() => "";
}

public class CustomResource : Resource
{
    public CustomResource(string type, string name, ResourceArgs? args, CustomResourceOptions? options = null)
    {
        (Key, Id) = ($"{type} {name}", Output.Create($"{name}-id"));
        Engine.Register(this, type, args, options ?? new());
    }

    public Output<string> Id { get; }
}

public class ProviderResource : CustomResource
{
    public ProviderResource(string package, string name, ResourceArgs args, CustomResourceOptions? options = null)
        : base($"pulumi:providers:{package}", name, args, options) { }
}

public sealed class Alias
{
    public Input<string>? Type { get; set; }
}

public sealed class CustomResourceOptions
{
    public Input<string>? Id { get; set; }
    public string? Urn { get; set; }
    public string? Version { get; set; }
    public string? PluginDownloadURL { get; set; }
    public List<Input<Alias>> Aliases { get; set; } = new();
    public List<string> AdditionalSecretOutputs { get; set; } = new();
    public ProviderResource? Provider { get; set; }
    public InputList<Resource> DependsOn { get; set; } = new();
    public List<string> IgnoreChanges { get; set; } = new();
    public bool? Protect { get; set; }

    public static CustomResourceOptions Merge(CustomResourceOptions? options1, CustomResourceOptions? options2)
    {
        var (under, over) = (options1 ?? new(), options2 ?? new());
        return new()
        {
            Id = over.Id ?? under.Id,
            Urn = over.Urn ?? under.Urn,
            Version = over.Version ?? under.Version,
            PluginDownloadURL = over.PluginDownloadURL ?? under.PluginDownloadURL,
            Aliases = under.Aliases.Concat(over.Aliases).ToList(),
            AdditionalSecretOutputs = under.AdditionalSecretOutputs.Concat(over.AdditionalSecretOutputs).ToList(),
            Provider = over.Provider ?? under.Provider,
            DependsOn = { under.DependsOn, over.DependsOn },
            IgnoreChanges = under.IgnoreChanges.Concat(over.IgnoreChanges).ToList(),
            Protect = over.Protect ?? under.Protect,
        };
    }
}

public class InvokeOptions
{
    public string? Version { get; set; }
    public string? PluginDownloadURL { get; set; }
    public ProviderResource? Provider { get; set; }
}

public class InvokeOutputOptions : InvokeOptions
{
    public InputList<Resource> DependsOn { get; set; } = new();
}

public static class Deployment
{
    public static DeploymentInstance Instance { get; } = new();

    public static Task<int> RunAsync(Action action)
    {
        action();
        return Task.FromResult(0);
    }

    public static Task<int> RunAsync(Func<IDictionary<string, object?>> func) => RunAsync(() => Engine.Export(func()));
    public static Task<int> RunAsync(Func<Task> func) => RunAsync(() => func().Wait());
}

public sealed class DeploymentInstance
{
    public Task<T> InvokeAsync<T>(string token, InvokeArgs args, InvokeOptions? options = null)
        => Task.FromResult(Engine.Invoke<T>(token, args, options).Value);

    public Output<T> Invoke<T>(string token, InvokeArgs args, InvokeOptions? options = null) => Engine.Invoke<T>(token, args, options);
    public Output<T> Invoke<T>(string token, InvokeArgs args, InvokeOutputOptions options) => Engine.Invoke<T>(token, args, options);
    public Output<T> Call<T>(string token, CallArgs args, Resource? self = null) => Engine.Invoke<T>(token, args, null);
}

public sealed class Config
{
    private readonly string? _name;

    public Config(string? name = null) => _name = name;

    public string? Get(string key) => Engine.Settings.GetValueOrDefault($"{_name}:{key}");
    public bool? GetBoolean(string key) => Get(key) is { } text ? bool.Parse(text) : null;
    public int? GetInt32(string key) => Get(key) is { } text ? int.Parse(text, CultureInfo.InvariantCulture) : null;
    public double? GetDouble(string key) => Get(key) is { } text ? double.Parse(text, CultureInfo.InvariantCulture) : null;

    [return: MaybeNull]
    public T GetObject<T>(string key) => Get(key) is { } text ? JsonSerializer.Deserialize<T>(text) : default;

    public string Require(string key) => Get(key) ?? throw new KeyNotFoundException(key);
    public bool RequireBoolean(string key) => GetBoolean(key)!.Value;
    public int RequireInt32(string key) => GetInt32(key)!.Value;
    public double RequireDouble(string key) => GetDouble(key)!.Value;
    public T RequireObject<T>(string key) => JsonSerializer.Deserialize<T>(Require(key))!;
    public Output<string> RequireSecret(string key) => Output.CreateSecret(Require(key));
    public Output<bool> RequireSecretBoolean(string key) => Output.CreateSecret(RequireBoolean(key));
    public Output<int> RequireSecretInt32(string key) => Output.CreateSecret(RequireInt32(key));
    public Output<double> RequireSecretDouble(string key) => Output.CreateSecret(RequireDouble(key));
    public Output<T> RequireSecretObject<T>(string key) => Output.CreateSecret(RequireObject<T>(key));
}

[AttributeUsage(AttributeTargets.Field | AttributeTargets.Property)]
public sealed class InputAttribute : Attribute
{
    public InputAttribute(string name, bool required = false, bool json = false) => (Name, Required, Json) = (name, required, json);

    public string Name { get; }
    public bool Required { get; }
    public bool Json { get; }
}

[AttributeUsage(AttributeTargets.Property)]
public sealed class OutputAttribute : Attribute
{
    public OutputAttribute(string? name = null) => Name = name;

    public string? Name { get; }
}

[AttributeUsage(AttributeTargets.Class)]
public sealed class OutputTypeAttribute : Attribute { }

[AttributeUsage(AttributeTargets.Constructor)]
public sealed class OutputConstructorAttribute : Attribute { }

[AttributeUsage(AttributeTargets.Parameter)]
public sealed class OutputConstructorParameterAttribute : Attribute
{
    public OutputConstructorParameterAttribute(string name) => Name = name;

    public string Name { get; }
}

[AttributeUsage(AttributeTargets.Class)]
public class ResourceTypeAttribute : Attribute
{
    public ResourceTypeAttribute(string type, string? version) => (Type, Version) = (type, version);

    public string Type { get; }
    public string? Version { get; }
}
