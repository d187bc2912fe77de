package shrink

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
)

func count(n int) []int {
	items := make([]int, n)
	for i := range items {
		items[i] = i
	}
	return items
}

func TestOnlyTheNeededItemsStay(t *testing.T) {
	needed, tests := []int{3, 500, 501, 998}, 0
	got, err := List(count(1000), func(items []int) ([]int, bool, error) {
		tests++
		return items, !slices.ContainsFunc(needed, func(n int) bool { return !slices.Contains(items, n) }), nil
	})
	if err != nil || !slices.Equal(got, needed) || tests > 100 {
		t.Errorf("%v after %d tests, %v", got, tests, err)
	}
}

func TestNoSingleItemCanGoEvenWhereFailureIsChaotic(t *testing.T) {
	for seed := range uint64(200) {
		fails := func(items []int) bool {
			key := seed
			for _, n := range items {
				key = key*31 + uint64(n) + 1
			}
			return len(items) == 40 || len(items) > 2 && rand.New(rand.NewPCG(key, 0)).IntN(6) == 0
		}
		got, _ := List(count(40), func(items []int) ([]int, bool, error) { return items, fails(items), nil })
		if !fails(got) {
			t.Fatalf("seed %d: %v does not fail", seed, got)
		}
		for i := range got {
			if fails(slices.Concat(got[:i], got[i+1:])) {
				t.Fatalf("seed %d: %v still fails without item %d", seed, got, i)
			}
		}
	}
}

func TestAnErrorKeepsTheBestCaseSoFar(t *testing.T) {
	stop, tests := errors.New("stop"), 0
	got, err := List(count(8), func(items []int) ([]int, bool, error) {
		if tests++; tests == 4 {
			return nil, false, stop
		}
		return items, slices.Contains(items, 1), nil
	})
	if !errors.Is(err, stop) || !slices.Equal(got, count(4)) {
		t.Errorf("%v, %v", got, err)
	}
}

func TestACaseThatDoesNotFailIsRefused(t *testing.T) {
	got, err := List(count(8), func(items []int) ([]int, bool, error) { return items, len(items) < 8, nil })
	if !errors.Is(err, ErrNoFailure) || !slices.Equal(got, count(8)) {
		t.Errorf("%v, %v", got, err)
	}
}
