//go:build !js

package soak

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/gofrs/flock"
)

// maxHistory is the soaks that a folder's report shows and that can be resumed: two months of nights.
const maxHistory = 60

// A folder holds successive soaks, each in a numbered folder of its own.
type folder struct {
	dir   string
	lock  *flock.Flock
	soaks []*state // the latest, oldest first
	next  int
}

func openFolder(dir string, warn func(string)) (*folder, error) {
	f := &folder{dir: dir, lock: flock.New(filepath.Join(dir, "lock")), next: 1}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if locked, err := f.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, fmt.Errorf("another soak is using %s: choose another folder with --out", dir)
	}
	if err := f.read(warn); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *folder) close() { _ = f.lock.Unlock() } // the process's end releases it too

// read leaves a soak that it cannot read where it is, and goes on without it.
func (f *folder) read(warn func(string)) error {
	entries, err := os.ReadDir(f.dir)
	var numbers []int
	for _, entry := range entries {
		if n, err := strconv.ParseUint(entry.Name(), 10, 30); err == nil && strconv.Itoa(int(n)) == entry.Name() {
			numbers, f.next = append(numbers, int(n)), max(f.next, int(n)+1)
		}
	}
	slices.Sort(numbers)
	for _, n := range numbers[max(0, len(numbers)-maxHistory):] {
		if s, err := readState(f.statePath(n)); err == nil {
			s.Number, f.soaks = n, append(f.soaks, s)
		} else if !errors.Is(err, fs.ErrNotExist) {
			warn(fmt.Sprintf("%s is left out: %v", f.statePath(n), err))
		}
	}
	return err
}

func readState(name string) (*state, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	s := new(state)
	err = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), s)
	if err != nil && s.Format <= format {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return s, s.check()
}

func (f *folder) statePath(number int) string {
	return filepath.Join(f.dir, strconv.Itoa(number), "soak.json")
}

// findingDir is where the files of a soak's finding lie.
func (f *folder) findingDir(s *state, i int) string {
	return filepath.Join(f.dir, strconv.Itoa(s.Number), "failure-"+strconv.Itoa(i+1))
}

// begin returns the latest unfinished soak that the options describe, or else a new one.
func (f *folder) begin(o *Options) (s *state, resumed bool) {
	for _, s := range slices.Backward(f.soaks) {
		same := s.Build == o.Build && s.RunFrames == o.Frames && s.Blind == o.Blind && (o.Seed == nil || *o.Seed == s.Seed)
		listed := s.Subject
		listed.Features = listed.Features[:len(listed.Features)-s.Learned]
		if same && !s.Finished && sameSubject(listed, o.Subject) {
			return s, true
		}
	}
	s = &state{
		Format: format, Number: f.next, Build: o.Build, Seed: uint32(f.next), RunFrames: o.Frames, Blind: o.Blind,
		Started: time.Now().UTC().Truncate(time.Second), Subject: o.Subject,
		Reached: make([]reach, len(o.Subject.Features)), Heat: make([]int64, len(o.Subject.Maps)*o.Subject.cells()),
	}
	s.Subject.Features = slices.Clip(s.Subject.Features)
	if o.Seed != nil {
		s.Seed = *o.Seed
	}
	f.soaks = append(f.soaks, s)
	return s, false
}

func sameSubject(a, b Subject) bool {
	return slices.Equal(a.Settings, b.Settings) && slices.Equal(a.Features, b.Features) && a.Width == b.Width && a.Height == b.Height &&
		slices.EqualFunc(a.Maps, b.Maps, func(a, b HeatMap) bool { return reflect.DeepEqual(a, b) })
}

// before returns the latest other soak that played with the same settings, or nil.
func (f *folder) before(s *state) *state {
	for _, other := range slices.Backward(f.soaks) {
		if other != s && other.Runs > 0 && slices.Equal(other.Subject.Settings, s.Subject.Settings) {
			return other
		}
	}
	return nil
}

// replace makes a file appear whole or not at all. The folder's lock makes the draft's name safe.
func replace(name string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	draft, err := os.Create(name + ".draft")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := cmp.Or(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}
