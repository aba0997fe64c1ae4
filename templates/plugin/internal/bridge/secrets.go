package bridge

import "github.com/pulumi/pulumi/sdk/v3/go/common/resource"

func secret(value resource.PropertyValue) resource.PropertyValue {
	if value.IsSecret() {
		return value
	}
	return resource.MakeSecret(value)
}

func revealed(value resource.PropertyValue) resource.PropertyValue {
	for value.IsSecret() {
		value = value.SecretValue().Element
	}
	return value
}

// markSecrets marks what the mapping calls secret, and keeps all secrets out of messages from now on.
func (f *field) markSecrets(properties resource.PropertyMap) resource.PropertyMap {
	marked := f.transform(properties, func(f *field, value resource.PropertyValue, _ resource.PropertyPath) resource.PropertyValue {
		if f.Secret {
			return secret(value)
		}
		return value
	})
	knownSecrets.learn(marked)
	return marked
}

// carrySecrets makes each result secret that has the name of a secret in source.
func carrySecrets(results, source resource.PropertyMap) {
	for key, original := range source {
		result := results[key]
		if result.IsNull() || !original.ContainsSecrets() {
			continue
		}
		if result.IsObject() && original.IsObject() && hasEveryKey(result.ObjectValue(), original.ObjectValue()) {
			carrySecrets(result.ObjectValue(), original.ObjectValue())
		} else {
			// The elements of a set move and properties get renamed, so nothing finer is safe.
			results[key] = secret(result)
		}
	}
}

func hasEveryKey(properties, of resource.PropertyMap) bool {
	for key, value := range of {
		if _, ok := properties[key]; !ok && !value.IsNull() {
			return false
		}
	}
	return true
}

// secretTexts lists the strings inside the secrets of properties.
func secretTexts(properties resource.PropertyMap) (texts []string) {
	var visit func(value resource.PropertyValue, isSecret bool)
	visit = func(value resource.PropertyValue, isSecret bool) {
		switch {
		case value.IsSecret():
			visit(revealed(value), true)
		case value.IsArray():
			for _, element := range value.ArrayValue() {
				visit(element, isSecret)
			}
		case value.IsObject():
			for _, element := range value.ObjectValue() {
				visit(element, isSecret)
			}
		case value.IsString() && isSecret && len(value.StringValue()) >= shortestSecret:
			texts = append(texts, value.StringValue())
		}
	}
	visit(resource.NewObjectProperty(withoutInternals(properties)), false)
	return texts
}
