package cerium_test

import (
	"slices"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
)

func TestTheTermsOfAProofDecideTheOrderWhateverTheSeed(t *testing.T) {
	for text, want := range map[string][]int{
		"1,one-at-a-time":                                  {0, 1, 2, 3},
		"1,posts-in-order":                                 {0, 1, 2, 3},
		"1,one-at-a-time,priority=5/Add/n_2:1":             {2, 0, 1, 3},
		"1,one-at-a-time,late-post=5/Add/n_1:5/Add/n_2":    {0, 2, 1, 3},
		"1,one-at-a-time,late-post=5/Add/n_1:5/Add/absent": {0, 2, 3, 1},
		// Bytes that do not exist are passed over.
		"one-at-a-time,expose=5/Add/n_0,lost=5/Add/n_0:5/Add/n_1:0:4000000000:8,late=5/Add/n_0:5/Add/n_1:8:262140:8": {0, 1, 2, 3},
	} {
		if order, _ := under(t, text, 4); !slices.Equal(order, want) || schedule(t, text).String() != text {
			t.Errorf("%s: %v, and it reads back as %v", text, order, schedule(t, text))
		}
	}
	for _, text := range []string{"late=1/A:1/B", "late-post=1/A", "lost=1/A:2/B:0:0:4", "late=1/A:1/B:9:0:4", "expose=1/A:3"} {
		if _, err := cerium.ParseSchedule(text); err == nil {
			t.Errorf("%s was taken", text)
		}
	}
}
