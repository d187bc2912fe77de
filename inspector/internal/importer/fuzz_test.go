package importer

import (
	"bytes"
	"encoding/json"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dandyscope/dandyscope/inspector/trace"
)

func inputOf(t *testing.T, data []byte, opts Options) *Input {
	opts.AnyText, opts.MaxUnpacked = true, 1<<20
	in, err := NewInput(t.Context(), Source{"log", func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }, opts})
	if err != nil {
		t.Skip()
	}
	t.Cleanup(in.Close)
	return in
}

// readWhole reads data as it comes. What is accepted must make a valid trace, and have lines to show.
func readWhole(t *testing.T, data []byte, opts Options) {
	_, _, _ = inputOf(t, data, opts).Check()
	logs, err := Read(t.Context(), false, inputOf(t, data, opts))
	if err != nil {
		return
	}
	checkLog(t, logs[0])
	if _, err := logs[0].Lines(t.Context(), 1, 20); err != nil {
		t.Fatal(err)
	}
}

func checkLog(t *testing.T, l *Log) {
	recorded := new(trace.Trace)
	w := trace.NewWriter(recorded, trace.Header{})
	w.Uncompressed = true
	for _, lane := range l.Lanes {
		w.Lane(lane)
	}
	frames, works := l.Scan(), l.ScanWork()
	for i := range l.Len() {
		f, err := frames(i)
		if err != nil {
			return
		}
		work, err := works(i)
		if err != nil {
			return
		}
		if err := w.Write(f, work); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil || recorded.Totals() != l.Totals && len(l.columns) <= MaxFields {
		t.Fatalf("counted %+v, and holds %+v: %v", l.Totals, recorded.Totals(), err)
	}
}

var seeds = map[string][]string{
	Text: {"a:\n  b 1\n[t]\nx = 1\n[/t]\n<u id=\"2\">\n", "Step()\nv 1 2\nStep()\nv 0E10 2\nStep()\nv 3 ms\n", `{"f":[{"b":[{"id":1},null]},{"m":{"e1":{}}}],"n":1}`},
	JSONL: {
		`{"frame": 7, "hash": "9f3a11c2", "input": 5}` + "\n" + `12:00 {"frame": 7, "object": "ship", "vel": {"x": 0, "y": [-1e3, nan]}}`,
		`[{"tick":1,"event":"hit","object":3},{'tick':1.0,'task':'a','lane':2,'start':1.5,'end':9,'reads':['x'],'after':'a'},{"tick":0,"x":1},{"tick":1,"x":"\u00e9"`,
	},
	CSV:    {"title\nFrame;object;x\n1;\"a\"\"b\";1,5\n2;'=c;1.234,5\n", "frame,task,lane,start,end,writes\n1,a,1,0,5,x;y\n", "# tick id x\n1 2 3\n1 3 4"},
	Hashes: {"120 9f3a11c2\n121,0x9F3A11C2\n[12:00:01] frame 122: crc=9f3a11c2 n=1\nF5 ab"},
	Pairs:  {"[1] frame 7: a: p=(1, {x:2}) s='a b' e= x=1,5 x=2 end\n-- tick 8 --\nb id=1 n: 2\ntick 9 hash ab\nframe=9 task=t start=1 end=2 reads=[a]"},
	Paper:  {"super dandy >>\nF109: DELETE [NAME]a_1\n[COORD]x= 56.000000  y= -24.000000..\n[ID]6 [COORD]x= 1,5\nF1: [STATE] [NAME]\"a b\" \"X\"= \"c\""},
	Chrome: {
		`{"a":[1],"traceEvents":[{"ph":"B","name":"frame","ts":1,"pid":1,"tid":1},{"ph":"E","ts":2,"pid":1,"tid":1},{"ph":"X","name":"frame","ts":3,"dur":2,"pid":1,"tid":1,"bind_id":1,"flow_in":true}]}`,
		`[{"ph":"b","id":1,"ts":0},{"ph":"X","ts":0,"dur":9,"args":{"reads":["a"]}},{"ph":"s","id":1,"ts":1},{"ph":"f","id":1,"ts":0},{"ph":"C","ts":1,"args":{"v":1}},{"ph":"M","name":"thread_name","args":{"name":"a"}},`,
		`[{"ph":"X","cat":"dandy.frame","ts":0,"dur":1,"args":{"frame":1}},{"ph":"i","cat":"dandy.record","ts":0,"args":{"frame":1,"x":1}},{"ph":"X","cat":"dandy.stall","ts":0,"dur":1,"args":{"frame":2}}]`,
	},
}

func FuzzPattern(f *testing.F) {
	f.Add([]byte("t=1\nship 2.5\n"), `t=(?P<frame>\d+)|(?P<object>\w+) (?P<x>\S+)`)
	f.Add([]byte("1 a 2 3 b\n"), `(?P<tick>\S+) (?P<task>\S+) (?P<start>\S+) (?P<end>\S+) (?P<reads>.*)`)
	f.Fuzz(func(t *testing.T, data []byte, pattern string) {
		readWhole(t, data, Options{Pattern: pattern})
	})
}

func FuzzInput(f *testing.F) {
	for _, list := range seeds {
		for _, seed := range list {
			f.Add([]byte(seed), uint8(0))
			f.Add([]byte(seed+"\n"+seed), uint8(1))
		}
	}
	f.Add([]byte("\xff\xfe1\x00 \x00a\x00\r\x00\n\x00"), uint8(2))
	f.Add([]byte("\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03\x01\x04\x00\xfb\xff1 a\n"), uint8(0))
	f.Add([]byte("\x28\xb5\x2f\xfd\x20\x04\x21\x00\x001 a\n"), uint8(3))
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		readWhole(t, data, []Options{{}, {Rollback: true}, {Lines: true}, {Layout: "skip:1,x:f32"}, {Key: "id,x"}, {}, {}, {}}[choice%8])
	})
}

func leafValues(names []string, values []scalar) map[string]string {
	leaves := map[string]string{}
	for i, name := range names {
		v := values[i].value(true)
		leaves[name] = strconv.Itoa(int(v.Kind)) + v.String()
	}
	return leaves
}

// FuzzLayouts holds the fast path to the flattener, once it has learned from another line.
func FuzzLayouts(f *testing.F) {
	f.Add([]byte(`{"a": 1, "b": {"c": "x", "d": [true, -2.5e3]}}`), []byte(`{"a": "y", "b": {"c": null, "d": [0.1, 99999999999999999999]}}`))
	f.Add([]byte(`{"a":1}`), []byte(`{"a":{"b":12e}}`))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var ls layouts
		var slow flattener
		if n, err := slow.parse(first); err == nil && first[0] == '{' {
			ls.learn(first[:n], slow.leaves)
		}
		l, n := ls.match(second)
		if l == nil {
			return
		}
		fast := leafValues(l.names, ls.values)
		length, err := slow.parse(second)
		var fresh layouts
		if want := fresh.learn(second[:length], slow.leaves); err != nil || length != n || !reflect.DeepEqual(fast, leafValues(want.names, fresh.values)) {
			t.Fatalf("the fast path read %d bytes as %q; the flattener %d as %q, %v", n, fast, length, leafValues(want.names, fresh.values), err)
		}
	})
}

// FuzzStrings holds the flattener's strings to encoding/json.
func FuzzStrings(f *testing.F) {
	f.Add(`a\n\u00e9\ud83d\ude00\/\"`)
	f.Fuzz(func(t *testing.T, inner string) {
		var want string
		if json.Unmarshal([]byte(`"`+inner+`"`), &want) != nil || strings.ContainsRune(want, utf8.RuneError) {
			return
		}
		var got flattener
		if _, err := got.parse([]byte(`{"a":"` + inner + `"}`)); err != nil || string(got.leaves[0].text) != want {
			t.Fatalf("%v, %+v, want %q", err, got.leaves, want)
		}
	})
}

// FuzzNumbers holds numbers, packed and unpacked, to strconv.
func FuzzNumbers(f *testing.F) {
	for _, seed := range []string{"0.1", "-123.45678901234567", "0.00012345678901234567", "9007199254740993.0", "1.", ".5", "+1e-320", "-9223372036854775808", "0.9999999999999999999", "72057594037927936"} {
		f.Add(seed)
	}
	decimal := regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	f.Fuzz(func(t *testing.T, word string) {
		s := parseWord([]byte(word))
		p := packed(appendScalar(nil, &s))
		unpacked := p.scalar()
		got := unpacked.value(true)
		if !decimal.MatchString(word) {
			return
		}
		want, _ := strconv.ParseFloat(word, 64)
		exact, err := strconv.ParseInt(word, 10, 64)
		number, isNumber := got.Number()
		switch {
		case err == nil && got != trace.IntValue(exact), isNumber && number != want:
			t.Fatalf("read as %v", got)
		case !isNumber:
			// It has more digits than a double, and all of them are kept.
			if back, _ := strconv.ParseFloat(got.Text, 64); back != want || !bytes.Equal(significant(nil, []byte(word)), significant(nil, []byte(got.Text))) {
				t.Fatalf("read as text %q", got.Text)
			}
		}
	})
}

func FuzzTextCells(f *testing.F) {
	f.Add("=1+1 ")
	f.Add(" a ''")
	f.Fuzz(func(t *testing.T, text string) {
		var s scalar
		if err := new(cellReader).read(bytes.Trim([]byte(TextCell(text)), " \t\x00"), &s); err != nil || s.kind != isText || string(s.text) != text {
			t.Fatalf("%q reads back as %q, %v", TextCell(text), s.text, err)
		}
	})
}
