//go:build !js

package pin

import (
	"fmt"
	"slices"
	"strings"
)

// A Series gives each of a number of runs its setting: the first has its classes pinned, and the others vary some.
type Series struct {
	pinned, varied []*Class
	// Skipped says which classes were asked for as "all" and cannot be had here.
	Skipped []string
}

// NewSeries pins and varies classes by name. If any is varied, all others are
// pinned. It is an error to name one that cannot be had here, other than by "all".
func NewSeries(pin, vary []string) (*Series, error) {
	pinned, err := Parse(pin)
	if err != nil {
		return nil, err
	}
	varied, err := Parse(vary)
	if err != nil {
		return nil, err
	}
	s := &Series{pinned: Without(Classes, Without(Classes, pinned...)...), varied: Without(varied, pinned...)}
	if len(vary) > 0 {
		if s.pinned = Classes; len(s.varied) == 0 {
			return nil, fmt.Errorf("nothing is left to vary, as %s is pinned", strings.Join(pin, ","))
		}
	}
	for _, c := range s.pinned {
		err := c.Unavailable()
		if err == nil {
			continue
		}
		if slices.Contains(pin, c.Name) || slices.Contains(vary, c.Name) {
			return nil, fmt.Errorf("%s cannot be pinned: %w", c.Name, err)
		}
		s.Skipped = append(s.Skipped, fmt.Sprintf("%s is left as it is: %v", c.Name, err))
		s.pinned, s.varied = Without(s.pinned, c), Without(s.varied, c)
	}
	return s, nil
}

// Setting returns that of a run, which count from 1.
func (s *Series) Setting(run int) Setting {
	return Setting{}.With(Pinned, s.pinned...).With(Level(run-1), s.varied...)
}
