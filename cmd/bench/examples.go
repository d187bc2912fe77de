package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/dandyscope/dandyscope/cerium"
	"github.com/dandyscope/dandyscope/cerium/examples/mergesort"
	"github.com/dandyscope/dandyscope/cerium/examples/wordcount"
)

// onTwoThreads times work, with the starting and stopping of its threads.
func onTwoThreads(work func(*cerium.Manager) error) (float64, error) {
	return timed(func() error {
		m, err := cerium.New(cerium.Config{Threads: 2})
		if err != nil {
			return err
		}
		defer m.Close()
		return work(m)
	})
}

func compareWordCount(r *report, s settings) error {
	const alphabet = "etaoinshrdlucmfwypvbgkjqx      \n"
	text, random := make([]byte, s.bytes), rand.New(rand.NewPCG(1, 1))
	for i := range text {
		text[i] = alphabet[random.IntN(len(alphabet))]
	}
	want := wordcount.Plain(text)
	check := func(got wordcount.Counts, err error) error {
		if err == nil && got != want {
			err = fmt.Errorf("counted %+v rather than %+v", got, want)
		}
		return err
	}
	plain := &side{name: "plain loop", run: func() (float64, error) {
		return timed(func() error { return check(wordcount.Plain(text), nil) })
	}}
	tasks := &side{name: "tasks", run: func() (float64, error) {
		return onTwoThreads(func(m *cerium.Manager) error { return check(wordcount.Count(m, text)) })
	}}
	if err := alternate(s.rounds, tasks, plain); err != nil {
		return err
	}
	r.compare(fmt.Sprintf("word count of %g MB, two threads", float64(s.bytes)/1e6), tasks, plain, faster(1.7))
	return nil
}

func compareSort(r *report, s settings) error {
	input, keys, random := make([]uint32, s.bytes/4), make([]uint32, s.bytes/4), rand.New(rand.NewPCG(1, 1))
	for i := range input {
		input[i] = random.Uint32()
	}
	sorting := func(name string, sort func() (float64, error)) *side {
		return &side{name: name, run: func() (float64, error) {
			copy(keys, input)
			cost, err := sort()
			if err == nil && (!slices.IsSorted(keys) || checksum(keys) != checksum(input)) {
				err = errors.New("the result is not the input in order")
			}
			return cost, err
		}}
	}
	plain := sorting("plain loops", func() (float64, error) {
		return timed(func() error { mergesort.Plain(keys); return nil })
	})
	tasks := sorting("tasks", func() (float64, error) {
		return onTwoThreads(func(m *cerium.Manager) error { return mergesort.Sort(m, keys) })
	})
	if err := alternate(s.rounds, tasks, plain); err != nil {
		return err
	}
	r.compare(fmt.Sprintf("sort of %g MB, two threads", float64(s.bytes)/1e6), tasks, plain, faster(1.7))
	return nil
}

// checksum does not depend on the order of the keys.
func checksum(keys []uint32) (sum uint64) {
	for _, k := range keys {
		sum += uint64(k) * uint64(k^0x9e3779b9)
	}
	return sum
}
