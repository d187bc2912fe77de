package cause

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/dandyscope/dandyscope/inspector/internal/hazard"
)

// A key is what the instances of one mistake in a program have in common.
type key struct {
	class  string
	kinds  [2]string // sorted
	region string    // without the number of an object
	detail string
}

func (in *instance) key() key {
	tasks := in.work.Tasks
	k := key{class: in.Class, detail: in.Detail}
	for i, t := range in.Tasks {
		k.kinds[i] = tasks[t].Kind
	}
	if k.kinds[1] < k.kinds[0] {
		k.kinds[0], k.kinds[1] = k.kinds[1], k.kinds[0]
	}
	if len(in.Bytes) == 0 {
		return k
	}
	if r := in.atlas.Region(in.Bytes[0]); r != nil {
		if k.region = r.Name; r.Layout == nil {
			k.region = withoutNumbers(r.Name)
		}
	}
	return k
}

func withoutNumbers(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, name)
}

// A group is the instances of one mistake.
type group struct {
	key
	instances []instance // the likeliest few, in order
	count     int        // of all, in the busiest frame of one run
	last      *frame
	inLast    int
}

// keptInstances is how many of a mistake's instances a proof may try.
const keptInstances = 3

func (g *group) add(in *instance) {
	if g.last != in.frame {
		g.last, g.inLast = in.frame, 0
	}
	g.inLast++
	g.count = max(g.count, g.inLast)
	at := len(g.instances)
	for at > 0 && in.compare(&g.instances[at-1]) < 0 {
		at--
	}
	if at < keptInstances {
		g.instances = slices.Insert(g.instances[:min(len(g.instances), keptInstances-1)], at, *in)
	}
}

// grouped returns the distinct mistakes, the likeliest first.
func grouped(lists ...[]instance) []*group {
	var groups []*group
	byKey := map[key]*group{}
	var g *group
	for _, instances := range lists {
		for i := range instances {
			if k := instances[i].key(); g == nil || g.key != k {
				if g = byKey[k]; g == nil {
					g = &group{key: k}
					byKey[k], groups = g, append(groups, g)
				}
			}
			g.add(&instances[i])
		}
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return a.instances[0].compare(&b.instances[0]) })
	return groups
}

// compare puts first what can reach the difference, went otherwise in the two runs, and lies nearest.
func (in *instance) compare(other *instance) int {
	a, b := in.rank(), other.rank()
	return cmp.Or(slices.Compare(a[:3], b[:3]), cmp.Compare(in.earlier, other.earlier), slices.Compare(a[3:], b[3:]))
}

func (in *instance) rank() [9]int32 {
	alone := len(in.Tasks) == 1
	return [...]int32{
		first(in.reaches), first(in.raced), first(!in.settled), in.nearest, first(alone || in.direct),
		first(alone || in.Both), first(alone || in.Used), first(alone || in.met == overlapped), in.farthest,
	}
}

// first sorts true before false.
func first(b bool) int32 {
	if b {
		return 0
	}
	return 1
}

// suspect reports whether the mistake can have gone otherwise in the two runs. Only neighbours
// are paired, so among many tasks others may have raced. A run without tasks has no order to compare.
func (g *group) suspect() bool {
	best := &g.instances[0]
	return best.raced || best.earlier == 0 && (g.count > 1 || best.sequential)
}

// isHazard is false of a draw from a generator in local store, which is no mistake in itself:
// a program may pin and order its tasks.
func (g *group) isHazard() bool {
	return g.class != hazard.RandomStream || len(g.instances[0].Tasks) > 1
}

func (g *group) describe() Cause {
	c := g.instances[0].describe()
	c.evidence = g
	return c
}

// alone makes a group of one instance.
func alone(in instance) *group { return grouped([]instance{in})[0] }
