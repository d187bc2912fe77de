// Package shrink reduces a failing case to one from which nothing more can be
// taken. It knows no game: a case is a list, and the caller judges it.
package shrink

import (
	"cmp"
	"errors"
	"slices"
)

// ErrNoFailure is returned for a case that has nothing to shrink.
var ErrNoFailure = errors.New("the case does not fail")

// A Test runs a case. Where it fails, the test returns the part of the case
// that was used before the failure, which is usually all of it.
type Test[T any] func(items []T) (used []T, fails bool, err error)

// List removes runs of items for as long as the case still fails, from halves
// down to single items. Removing any one item of the result loses the failure.
// After an error it returns the smallest failing case found until then.
// A case that does not fail as it stands is returned whole, with [ErrNoFailure].
func List[T any](items []T, test Test[T]) ([]T, error) {
	used, fails, err := test(slices.Clone(items))
	if err != nil || !fails {
		return items, cmp.Or(err, ErrNoFailure)
	}
	return Failing(used, test)
}

// Failing is [List] for a case that is known to fail.
func Failing[T any](items []T, test Test[T]) ([]T, error) {
	for size := len(items); len(items) > 0; {
		removed := false
		// From the end, since a replay can skip the start that it shares with the last.
		for end := len(items); end > 0; {
			start := max(0, end-size)
			used, fails, err := test(slices.Concat(items[:start], items[end:]))
			if err != nil {
				return items, err
			}
			if fails {
				items, removed = used, true
			}
			end = min(start, len(items))
		}
		// One removal can make another possible, so the last pass must remove nothing.
		if size == 1 && !removed {
			break
		}
		size = max(1, min(size, len(items))/2)
	}
	return items, nil
}
