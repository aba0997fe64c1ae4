// Measures a tfbridge plugin beside Pulumi's dynamic bridge, on the same Terraform provider. It runs on Linux.
//
//	go run . -plugin PROJECT/bin/pulumi-resource-NAME -provider PROJECT/bin/terraform-provider-NAME \
//		-dynamic pulumi-resource-terraform-provider -token NAME:index/pet:Pet [-resources 200]
//
// Start-up never configures the provider, so it needs no credentials. With -resources, `pulumi` and its YAML host must
// be on PATH, and the token must name a resource that needs no inputs: that many are really created.
package main

import (
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

type options struct {
	plugin, dynamic, provider, token string
	resources                        int
}

// sample holds measurements by their name and unit.
type sample map[string]float64

func main() {
	var o options
	flag.StringVar(&o.plugin, "plugin", "", "the tfbridge plugin")
	flag.StringVar(&o.dynamic, "dynamic", "", "the dynamic bridge")
	flag.StringVar(&o.provider, "provider", "", "the Terraform provider, beside the tfbridge plugin")
	flag.StringVar(&o.token, "token", "", "a resource of the package")
	flag.IntVar(&o.resources, "resources", 0, "how many to create with `pulumi up`")
	rounds := flag.Int("rounds", 7, "how often to measure")
	flag.Parse()
	if o.plugin == "" || o.dynamic == "" || o.provider == "" || o.token == "" || *rounds < 1 {
		flag.Usage()
		os.Exit(2)
	}
	for _, path := range []*string{&o.plugin, &o.dynamic, &o.provider} {
		*path = must(filepath.Abs(*path))
	}

	// The two take turns, so that a change in the machine's load falls on both.
	results := map[bool]map[string][]float64{false: {}, true: {}}
	for round := range *rounds {
		for _, dynamic := range []bool{round%2 == 0, round%2 != 0} {
			measured := o.startUp(dynamic)
			if o.resources > 0 {
				maps.Copy(measured, o.up(dynamic))
			}
			for name, value := range measured {
				results[dynamic][name] = append(results[dynamic][name], value)
			}
		}
	}
	fmt.Printf("| median of %d | tfbridge | dynamic bridge | ratio |\n| --- | --: | --: | --: |\n", *rounds)
	for _, name := range slices.Sorted(maps.Keys(results[false])) {
		ours, theirs := median(results[false][name]), median(results[true][name])
		fmt.Printf("| %s | %.2f | %.2f | %.2f |\n", name, ours, theirs, ours/theirs)
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
