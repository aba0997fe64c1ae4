import com.pulumi.core.Output;
import com.pulumi.core.annotations.CustomType;
import com.pulumi.core.annotations.Export;
import com.pulumi.core.annotations.Import;
import com.pulumi.test.PulumiTest;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Between JSON and an SDK's values, by the public methods that a program would call. */
final class Values {
  static Class<?> raw(Type type) {
    return (Class<?>) (type instanceof ParameterizedType it ? it.getRawType() : type);
  }

  private static Type element(Type type) {
    Type[] arguments = ((ParameterizedType) type).getActualTypeArguments();
    return arguments[arguments.length - 1];
  }

  /** The getter of a field, which may be named a little apart from it. */
  private static Method getter(Class<?> type, Field field) throws NoSuchMethodException {
    String name = field.getName().replaceAll("\\$.*", "");
    boolean isGetter =
        Arrays.stream(type.getDeclaredMethods())
            .filter(it -> it.getParameterCount() == 0 && !Modifier.isStatic(it.getModifiers()))
            .anyMatch(it -> it.getName().equals(name));
    return type.getDeclaredMethod(isGetter ? name : name + "_");
  }

  /** The JSON as a value of the type. */
  static Object given(Object json, Type type) throws ReflectiveOperationException {
    Class<?> raw = raw(type);
    if (json == null) {
      return null;
    } else if (raw == Output.class) {
      return Output.of(given(isOutput(json) ? unwrapped(json) : json, element(type)));
    } else if (raw == Integer.class) {
      return ((Number) json).intValue();
    } else if (raw == List.class) {
      List<Object> items = new ArrayList<>();
      for (Object item : (List<?>) json) {
        items.add(given(item, element(type)));
      }
      return items;
    } else if (raw == Map.class) {
      Map<Object, Object> entries = new TreeMap<>();
      for (var entry : ((Map<?, ?>) json).entrySet()) {
        entries.put(entry.getKey(), given(entry.getValue(), element(type)));
      }
      return entries;
    }
    return raw.getPackageName().equals("java.lang") ? json : built((Map<?, ?>) json, raw);
  }

  static boolean isOutput(Object json) {
    return json instanceof Map<?, ?> map && map.containsKey("$output");
  }

  private static Object unwrapped(Object json) {
    return ((Map<?, ?>) json).get("$output");
  }

  private static Object built(Map<?, ?> json, Class<?> type) throws ReflectiveOperationException {
    if (type.getName().equals("com.pulumi.resources.InvokeArgs")) {
      return type.getField("Empty").get(null);
    }
    Object builder = type.getMethod("builder").invoke(null);
    for (var entry : json.entrySet()) {
      Field field =
          Arrays.stream(type.getDeclaredFields())
              .filter(it -> it.isAnnotationPresent(Import.class))
              .filter(it -> it.getAnnotation(Import.class).name().equals(entry.getKey()))
              .findFirst()
              .orElseThrow(() -> new NoSuchFieldException(type + " has no " + entry.getKey()));
      Method getter = getter(type, field);
      Type wanted = getter.getGenericReturnType();
      wanted = raw(wanted) == Optional.class ? element(wanted) : wanted;
      wanted =
          raw(wanted) == Output.class && !isOutput(entry.getValue()) ? element(wanted) : wanted;
      Method setter = builder.getClass().getMethod(getter.getName(), raw(wanted));
      setter.invoke(builder, given(entry.getValue(), wanted));
    }
    return builder.getClass().getMethod("build").invoke(builder);
  }

  /** The outputs of a resource that have these names. */
  static Map<String, Object> outputs(Object resource, Map<?, ?> wanted)
      throws ReflectiveOperationException {
    Map<String, Object> outputs = new TreeMap<>();
    for (Field field : resource.getClass().getDeclaredFields()) {
      Export export = field.getAnnotation(Export.class);
      if (export != null && wanted.containsKey(export.name())) {
        outputs.put(export.name(), read(getter(resource.getClass(), field).invoke(resource)));
      }
    }
    return outputs;
  }

  /** A value of the SDK as JSON. */
  static Object read(Object value) throws ReflectiveOperationException {
    if (value instanceof Output<?> output) {
      return read(PulumiTest.extractValue(output));
    } else if (value instanceof Optional<?> optional) {
      return read(optional.orElse(null));
    } else if (value instanceof List<?> list) {
      List<Object> items = new ArrayList<>();
      for (Object item : list) {
        items.add(read(item));
      }
      return items;
    }
    Map<Object, Object> entries = new TreeMap<>();
    if (value instanceof Map<?, ?> map) {
      for (var entry : map.entrySet()) {
        entries.put(entry.getKey(), read(entry.getValue()));
      }
      return entries;
    } else if (value == null || !value.getClass().isAnnotationPresent(CustomType.class)) {
      return value;
    }
    for (Method setter : value.getClass().getMethod("builder").getReturnType().getMethods()) {
      CustomType.Setter wire = setter.getAnnotation(CustomType.Setter.class);
      Object inner =
          wire == null ? null : value.getClass().getMethod(setter.getName()).invoke(value);
      // An absent list or map reads as an empty one.
      if (inner != null && !inner.equals(List.of()) && !inner.equals(Map.of())) {
        entries.put(wire.value().isEmpty() ? setter.getName() : wire.value(), read(inner));
      }
    }
    return entries;
  }
}
