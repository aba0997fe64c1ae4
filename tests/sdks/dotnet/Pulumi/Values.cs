// Inputs and outputs with the signatures of Pulumi's. Here every value is known at once.

using System.Collections;
using System.Collections.Immutable;
using System.Globalization;
using Pulumi.Serialization;

namespace Pulumi;

public interface IValue
{
    object? Value { get; }
    bool IsSecret { get; }
}

public sealed class Output<T> : IValue
{
    internal Output(T value, bool isSecret) => (Value, IsSecret) = (value, isSecret);

    internal T Value { get; }
    internal bool IsSecret { get; }
    object? IValue.Value => Value;
    bool IValue.IsSecret => IsSecret;

    public Output<U> Apply<U>(Func<T, U> func) => new(func(Value), IsSecret);
    public Output<U> Apply<U>(Func<T, Task<U>> func) => new(func(Value).Result, IsSecret);
    public Output<U> Apply<U>(Func<T, Input<U>?> func) => Join(func(Value)?.Output);
    public Output<U> Apply<U>(Func<T, Output<U>?> func) => Join(func(Value));

    private Output<U> Join<U>(Output<U>? inner) => new(inner is null ? default! : inner.Value, IsSecret || inner?.IsSecret == true);
}

public static class Output
{
    public static Output<T> Create<T>(T value) => new(value, false);
    public static Output<T> Create<T>(Task<T> value) => new(value.Result, false);
    public static Output<T> CreateSecret<T>(T value) => new(value, true);

    public static Output<string> Format(FormattableString text)
    {
        var arguments = text.GetArguments().Select(it => it is IValue output ? output.Value : it).ToArray();
        return new(string.Format(CultureInfo.InvariantCulture, text.Format, arguments), text.GetArguments().Any(it => it is IValue { IsSecret: true }));
    }

    public static Output<string> JsonSerialize<T>(Output<T> value) => value.Apply(it => Engine.Serialize(it)?.ToJsonString() ?? "null");

    public static Output<(T1, T2)> Tuple<T1, T2>(Input<T1> item1, Input<T2> item2) => Tuple(item1.Output, item2.Output);
    public static Output<(T1, T2)> Tuple<T1, T2>(Output<T1> item1, Output<T2> item2)
        => new((item1.Value, item2.Value), item1.IsSecret || item2.IsSecret);

    public static Output<ImmutableArray<T>> All<T>(params Input<T>[] inputs)
        => new(inputs.Select(it => it.Output.Value).ToImmutableArray(), inputs.Any(it => it.Output.IsSecret));
}

public class Input<T> : IValue
{
    private protected Input(Output<T> output) => Output = output;

    internal Output<T> Output { get; private protected set; }
    object? IValue.Value => Output.Value;
    bool IValue.IsSecret => Output.IsSecret;

    public static implicit operator Input<T>(T value) => new(new(value, false));
    public static implicit operator Input<T>(Output<T> value) => new(value);
    public static implicit operator Output<T>(Input<T> input) => input.Output;
}

public sealed class InputList<T> : Input<ImmutableArray<T>>, IEnumerable
{
    public InputList() : base(new(ImmutableArray<T>.Empty, false)) { }

    public void Add(params Input<T>[] inputs)
        => Output = Pulumi.Output.Tuple(Output, Pulumi.Output.All(inputs)).Apply(both => both.Item1.AddRange(both.Item2));

    public void Add(InputList<T> inputs) => Output = Pulumi.Output.Tuple(Output, inputs.Output).Apply(both => both.Item1.AddRange(both.Item2));

    public static implicit operator InputList<T>(T value) => ImmutableArray.Create(value);
    public static implicit operator InputList<T>(Output<T> value) => value.Apply(it => ImmutableArray.Create(it));
    public static implicit operator InputList<T>(Input<T> value) => value.Output;
    public static implicit operator InputList<T>(T[] values) => ImmutableArray.Create(values);
    public static implicit operator InputList<T>(ImmutableArray<T> values) => Pulumi.Output.Create(values);
    public static implicit operator InputList<T>(Output<ImmutableArray<T>> values) => new() { Output = values };

    IEnumerator IEnumerable.GetEnumerator() => throw new NotSupportedException();
}

public sealed class InputMap<T> : Input<ImmutableDictionary<string, T>>, IEnumerable
{
    public InputMap() : base(new(ImmutableDictionary<string, T>.Empty, false)) { }

    public Input<T> this[string key] { set => Add(key, value); }

    public void Add(string key, Input<T> value)
        => Output = Pulumi.Output.Tuple(Output, value.Output).Apply(both => both.Item1.Add(key, both.Item2));

    public static implicit operator InputMap<T>(ImmutableDictionary<string, T> values) => Pulumi.Output.Create(values);
    public static implicit operator InputMap<T>(Output<ImmutableDictionary<string, T>> values) => new() { Output = values };

    IEnumerator IEnumerable.GetEnumerator() => throw new NotSupportedException();
}
