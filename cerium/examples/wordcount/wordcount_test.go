package wordcount_test

import (
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/examples/wordcount"
)

func Example() {
	m, err := cerium.New(cerium.Config{SPEs: 6})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()

	counts, err := wordcount.Count(m, []byte(strings.Repeat("one bullet, two enemies\n", 50_000)))
	fmt.Println(counts.Lines, "lines and", counts.Words, "words in", m.Stats().Tasks, "tasks;", err)
	// Output: 50000 lines and 200000 words in 19 tasks; <nil>
}

func TestCountsAgreeWithTheStandardLibrary(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, config := range []cerium.Config{{}, {SPEs: 6, Check: true, Schedule: cerium.Schedule{Seed: 4}}, {Threads: 2}} {
		m, err := cerium.New(config)
		if err != nil {
			t.Fatal(err)
		}
		for _, size := range []int{0, 1, 15, 16, 17, 1<<16 - 1, 1 << 16, 1<<16 + 1, 1<<20 + 5} {
			text := make([]byte, size)
			for i := range text {
				text[i] = "abcdefg \n\t"[r.IntN(10)]
			}
			want := wordcount.Counts{Lines: int64(bytes.Count(text, []byte("\n"))), Words: int64(len(bytes.Fields(text)))}
			got, err := wordcount.Count(m, text)
			if plain := wordcount.Plain(text); err != nil || got != want || plain != want {
				t.Errorf("%+v, %d bytes: tasks %v, plain %v, want %v; %v", config, size, got, plain, want, err)
			}
		}
		if hazards := m.Hazards(); len(hazards) > 0 {
			t.Error(hazards)
		}
		m.Close()
	}
}
