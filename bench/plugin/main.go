// Measures a tfbridge plugin beside an earlier one and Pulumi's dynamic bridge, on the same Terraform provider. It runs
// on Linux.
//
//	go run . -plugin PROJECT/bin/pulumi-resource-NAME -provider PROJECT/bin/terraform-provider-NAME \
//		-token NAME:index/pet:Pet [-earlier OTHER/bin/pulumi-resource-NAME] [-dynamic pulumi-resource-terraform-provider] \
//		[-resources 200] [-cold]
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
	"strings"
)

type options struct {
	provider, token string
	resources       int
}

// peer is one of the plugins that are compared. The first is ours.
type peer struct {
	label, executable string
	dynamic           bool
	results           map[string][]float64
}

// sample holds measurements by their name and unit.
type sample map[string]float64

func (p *peer) record(measured sample) {
	for name, value := range measured {
		p.results[name] = append(p.results[name], value)
	}
}

func main() {
	var o options
	peers := []*peer{{label: "tfbridge"}, {label: "earlier"}, {label: "dynamic bridge", dynamic: true}}
	flag.StringVar(&peers[0].executable, "plugin", "", "the tfbridge plugin")
	flag.StringVar(&peers[1].executable, "earlier", "", "the plugin that an earlier tfbridge makes")
	flag.StringVar(&peers[2].executable, "dynamic", "", "the dynamic bridge")
	flag.StringVar(&o.provider, "provider", "", "the Terraform provider, beside the tfbridge plugin")
	flag.StringVar(&o.token, "token", "", "a resource of the package")
	flag.IntVar(&o.resources, "resources", 0, "how many to create with pulumi up")
	cold := flag.Bool("cold", false, "first build each tfbridge plugin once, in its project, with an empty cache")
	rounds := flag.Int("rounds", 7, "how often to measure")
	flag.Parse()
	if peers[0].executable == "" || o.provider == "" || o.token == "" || *rounds < 1 {
		flag.Usage()
		os.Exit(2)
	}
	o.provider = must(filepath.Abs(o.provider))
	peers = slices.DeleteFunc(peers, func(p *peer) bool { return p.executable == "" })
	for _, p := range peers {
		p.executable, p.results = must(filepath.Abs(p.executable)), map[string][]float64{}
		if p.dynamic {
			continue
		}
		if *cold {
			p.record(p.coldBuild())
		}
		p.record(sample{"executable, MB": float64(must(os.Stat(p.executable)).Size()) / (1 << 20)})
	}

	// They take turns, so that a change in the machine's load falls on all.
	for round := range *rounds {
		for turn := range peers {
			p := peers[(round+turn)%len(peers)]
			p.record(o.startUp(p))
			if o.resources > 0 {
				p.record(o.up(p))
			}
		}
	}
	printTable(peers, *rounds)
}

func printTable(peers []*peer, rounds int) {
	fmt.Printf("| median of %d | %s |", rounds, peers[0].label)
	for _, p := range peers[1:] {
		fmt.Printf(" %s | ratio |", p.label)
	}
	fmt.Printf("\n| --- |%s\n", strings.Repeat(" --: |", 2*len(peers)-1))
	for _, name := range slices.Sorted(maps.Keys(peers[0].results)) {
		ours := median(peers[0].results[name])
		fmt.Printf("| %s | %.3f |", name, ours)
		for _, p := range peers[1:] {
			if values := p.results[name]; len(values) > 0 {
				fmt.Printf(" %.3f | %.2f |", median(values), ours/median(values))
			} else {
				fmt.Print(" | |")
			}
		}
		fmt.Println()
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
