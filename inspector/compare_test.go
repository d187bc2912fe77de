package inspector_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/inspector"
	"github.com/dandyscope/dandyscope/inspector/internal/diff"
)

func compareFiles(t tester, a, b *inspector.File, opts inspector.CompareOptions) *inspector.Report {
	t.Helper()
	report, err := inspector.Compare(context.Background(), a, b, opts)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return report
}

// outline is a report's verdict and first difference on one line.
func outline(r *inspector.Report) string {
	if r.First == nil {
		return string(r.Verdict)
	}
	values := [2]string{"-", "-"}
	for i, v := range []*string{r.First.A, r.First.B} {
		if v != nil {
			values[i] = *v
		}
	}
	return strings.Join(strings.Fields(fmt.Sprintln(r.Verdict, r.First.Frame, r.First.Object, r.First.Field, values[0], values[1])), " ")
}

// short expands "1 a x:2 | 1 !hit a | 2 score:5" into JSON Lines: a frame, then an !event, an object and fields.
func short(text string) string {
	var log strings.Builder
	for record := range strings.SplitSeq(text, "|") {
		for i, word := range strings.Fields(record) {
			name, value, isField := strings.Cut(word, ":")
			switch {
			case i == 0:
				fmt.Fprintf(&log, `{"frame":%s`, word)
			case isField:
				fmt.Fprintf(&log, `,%q:%s`, name, value)
			case word[0] == '!':
				fmt.Fprintf(&log, `,"event":%q`, word[1:])
			case word[0] == '@':
				fmt.Fprintf(&log, `,"task":%q`, word[1:])
			default:
				fmt.Fprintf(&log, `,"object":%q`, word)
			}
		}
		log.WriteString("}\n")
	}
	return log.String()
}

// every repeats a record of short for each Nth frame, with # as the frame's number.
func every(from, to, step int, record string) (text string) {
	for frame := from; frame <= to; frame += step {
		text += "|" + strings.ReplaceAll("# "+record, "#", fmt.Sprint(frame))
	}
	return text[1:]
}

func TestVerdicts(t *testing.T) {
	type options = inspector.CompareOptions
	hashes := every(0, 40, 1, `hash:"a#"`)
	for _, c := range []struct {
		name, a, b string
		opts       options
		want, says string
	}{
		{name: "order does not count", a: "1 a x:1 y:2|1 b x:2|1 !e a|1 !f", b: "1 !f|1 b x:2|1 !e a|1 a y:2 x:1", want: "equal"},
		{name: "numbers by value", a: `1 a:2 b:NaN c:-0.0 d:"7" e:1e2`, b: "1 a:2.0 b:-nan c:0 d:7 e:100", want: "equal"},
		{name: "64 bits", a: "1 n:9007199254740993", b: "1 n:9007199254740992.0", want: "diverged 1 n 9007199254740993 9007199254740992"},
		{name: "sign of 64 bits", a: "1 n:-1", b: "1 n:18446744073709551615", want: "diverged 1 n -1 18446744073709551615"},
		{name: "hex is not an infinity", a: `1 n:"12e45678"`, b: `1 n:"13e45678"`, want: "diverged 1 n 12e45678 13e45678"},
		{name: "text is not a number", a: `1 n:"007"`, b: `1 n:"7"`, want: "diverged 1 n 007 7"},
		{name: "objects in A's order, before all else", a: `1 hash:"a" s:1|1 !e|1 z y:1 x:1|1 a x:1`, b: `1 hash:"b" s:2|1 a x:2|1 z x:2 y:2`, want: "diverged 1 z y 1 2"},
		{name: "own fields before events", a: `1 hash:"a" s:1|1 !e`, b: `1 hash:"b" s:2`, want: "diverged 1 s 1 2"},
		{name: "events before the hash", a: `1 hash:"a"|1 !hit a`, b: `1 hash:"b"`, want: "diverged 1 a event hit -"},
		{name: "an event twice", a: "1 !e a", b: "1 !e a|1 !e a", want: "diverged 1 a event - e"},
		{name: "an event's field", a: "1 !e a n:1|1 !e a n:2", b: "1 !e a n:3|1 !e a n:1", want: "diverged 1 a n 2 3"},
		{name: "a missing object", a: "1 a x:1|1 b x:2", b: "1 a x:1", want: "diverged 1 b present -"},
		{name: "the last object goes missing", a: "1 s:1|1 a x:1|2 s:1|2 a x:1", b: "1 s:1|1 a x:1|2 s:1", want: "diverged 2 a present -"},
		{name: "a field missing where its kind has it", a: "1 r1 x:1 dead:true|1 r2 x:2 dead:true", b: "1 r1 x:1 dead:true|1 r2 x:2", want: "diverged 1 r2 dead true -"},
		{name: "a longer list", a: "1 s:1 v:[1,2]", b: "1 s:1 v:[1,2,3]", want: "diverged 1 v.2 - 3"},
		{name: "null against a value", a: "1 s:1 v:null", b: "1 s:1 v:5", want: "diverged 1 v - 5"},
		{name: "a field that one side logs", a: "1 a x:1 hp:3", b: "1 a X:1", want: "equal", says: "only A logs: hp"},
		{name: "objects that one side logs", a: `1 hash:"a"`, b: `1 hash:"a"|1 a x:1`, want: "equal", says: "only B logs: objects"},
		{name: "notes", a: "1 x:1 @t:1", b: "1 x:1 @t:2", want: "equal"},
		{name: "checksums however printed", a: `1 crc:"0x0F3A11C2"|2 crc:"ff3a11c2"`, b: `1 hash:255463874|2 hash:-12971582`, want: "equal"},
		{name: "small checksums are not respelled", a: `1 hash:"10"`, b: `1 hash:"16"`, want: "diverged 1 hash 10 16", says: "log the input and each object's fields"},
		{name: "the hash covers more", a: `1 hash:"a"|1 a x:1`, b: `1 hash:"b"|1 a x:1`, want: "diverged 1 hash a b", says: "covers something that is not logged"},

		{name: "input first", a: "1 input:1|1 a x:1", b: "1 input:2|1 a x:2", want: "input-differs 1 input 1 2"},
		{name: "input alone", a: `1 input:{"pad":1} x:1`, b: `1 input:{"pad":2} x:1`, want: "input-differs 1 input.pad 1 2"},
		{name: "input later", a: "1 input:1 x:1|2 input:1", b: "1 input:1 x:2|2 input:2", want: "diverged 1 x 1 2"},
		{name: "input logged when pressed", a: hashes + "|10 input:1|20 input:1|25 input:1|30 input:1", b: hashes + "|10 input:1|20 input:1|30 input:1", want: "input-differs 25 input 1 -"},

		{name: "renumbered", a: `1 r1 x:1 id:1|1 r2 x:2 id:2|2 r1 x:3 id:1|2 !hit r2 by:"r1"|2 hash:"a"`, b: `1 r2 x:1 id:2|1 r1 x:2 id:1|2 r2 x:3 id:2|2 !hit r1 by:"r2"|2 hash:"b"`,
			want: "renumbered 1 r1 x 1 2", says: "A's r1 is B's r2"},
		{name: "addresses of identical twins", a: "1 p1 x:0|1 p2 x:0|2 p1 x:1|2 p2 x:2", b: "1 q1 x:0|1 q2 x:0|2 q1 x:2|2 q2 x:1", want: "renumbered 1 p1 present -"},
		{name: "another kind is no renumbering", a: "1 rock_1 x:5", b: "1 gem_1 x:5", want: "diverged 1 rock_1 present -"},
		{name: "a swap is no renumbering", a: "1 r1 x:5|1 r2 x:5|2 r1 x:0|2 r2 x:5", b: "1 r1 x:5|1 r2 x:5|2 r1 x:5|2 r2 x:0", want: "diverged 2 r1 x 0 5"},
		{name: "other ids hide no divergence", a: "1 p x:1|2 p x:2", b: "1 q x:1|2 q x:3", want: "diverged 1 p present -", says: "part at frame 2: p.x is 2 in A and 3 in B, where the object is q"},

		{name: "shorter", a: hashes, b: every(0, 39, 1, `hash:"a#"`), want: "shorter", says: "B ends at frame 39"},
		{name: "shorter within a frame", a: "1 a x:1|1 b x:1|2 a x:1|2 b x:1|3 a x:1", b: "1 a x:1|1 b x:1|2 a x:1", want: "shorter"},
		{name: "diverged beats shorter", a: "1 x:1|2 x:1", b: "1 x:2", want: "diverged 1 x 1 2"},
		{name: "a later start", a: hashes, b: every(7, 40, 1, `hash:"a#"`), want: "equal", says: "begins at frame 7"},
		{name: "every seventh frame", a: hashes, b: every(0, 40, 7, `hash:"a#"`), want: "equal", says: "30 frames that only A logs"},
		{name: "a start within a frame", a: every(1, 3, 1, "a x:1|# b x:1"), b: "2 b x:1|3 a x:1|3 b x:1", want: "equal", says: "at an end of its log"},
		{name: "an object missing from a later start", a: every(1, 3, 1, "a x:1|# b x:1"), b: "2 b x:1|3 b x:1", want: "diverged 2 a present -"},
		{name: "an object missing from the last sample", a: every(0, 12, 1, "a x:1|# b x:1"), b: every(0, 5, 5, "a x:1|# b x:1") + "|10 a x:1", want: "diverged 10 b present -"},
		{name: "samples with events between", a: hashes + "|33 !e", b: every(0, 40, 7, `hash:"a#"`) + "|33 !e", want: "equal"},
		{name: "every seventh, ending early", a: hashes, b: every(0, 30, 7, `hash:"a#"`), want: "shorter"},
		{name: "sampled, and differing", a: hashes, b: `0 hash:"a0"|10 hash:"a10"|20 hash:"b"`, want: "diverged 20 hash a20 b", says: "known equal is 10"},
		{name: "objects every tenth frame", a: hashes + "|" + every(0, 40, 1, "a x:#"), b: hashes + "|" + every(0, 40, 10, "a x:#"), want: "equal"},
		{name: "a field at two rates", a: hashes + "|" + every(0, 40, 4, "s:#"), b: hashes + "|" + every(0, 40, 10, "s:#"), want: "equal"},
		{name: "an event between samples", a: "0 x:1|5 !e|10 x:1", b: "0 x:1|10 x:1", want: "diverged 5 event e -"},
		{name: "an event before the other begins", a: "0 !e|5 x:1", b: "5 x:1", want: "equal"},
		{name: "huge frame numbers", a: "0 x:1|1000000000000000 x:1|9223372036854775807 x:1", b: "0 x:1|1000000000000000 x:2|9223372036854775807 x:1", want: "diverged 1000000000000000 x 1 2"},

		{name: "no frame in common", a: "1 x:1|3 x:1", b: "2 x:1|4 x:1", want: "nothing-compared", says: "--offset -1"},
		{name: "no field in common", a: "1 a x:1", b: "1 a y:1|1 b y:1", want: "nothing-compared"},
		{name: "no field left", a: "1 a x:1", b: "1 a x:1", opts: options{Only: []string{"y"}}, want: "nothing-compared"},
		{name: "no field left of a missing object", a: "1 a x:1|1 b x:1", b: "1 a x:1", opts: options{Ignore: []string{"*"}}, want: "nothing-compared"},
		{name: "empty frames", a: "1", b: "1", want: "nothing-compared"},

		{name: "--ignore", a: `1 a x:1 vel:{"x":1} t:1|1 fx1 x:1|1 !log|1 b hp:1`, b: `1 a x:1 vel:{"x":2} t:2|1 b hp:2`, opts: options{Ignore: []string{"vel", "fx[0-9]", "a.t,log", "?p"}}, want: "equal"},
		{name: "--only a field", a: "1 a x:1 y:1|1 b z:1", b: "1 a x:2 y:2", opts: options{Only: []string{"y"}}, want: "diverged 1 a y 1 2"},
		{name: "--only an object", a: "1 a x:1|1 b x:1", b: "1 a x:2|1 b x:1", opts: options{Only: []string{"b"}}, want: "equal"},
		{name: "--ignore within events", a: "1 !e t:1 n:1|1 !e t:2 n:2", b: "1 !e t:3 n:2|1 !e t:4 n:1", opts: options{Ignore: []string{"t"}}, want: "equal"},
		{name: "absolute tolerance", a: "1 x:1|2 x:1", b: "1 x:1.1|2 x:1.11", opts: options{Tolerance: "0.1"}, want: "diverged 2 x 1 1.11"},
		{name: "relative tolerance", a: "1 x:1000|2 x:1", b: "1 x:1001|2 x:1.01", opts: options{Tolerance: "0.1%"}, want: "diverged 2 x 1 1.01"},
		{name: "ULPs of doubles", a: "1 x:1|2 x:1", b: "1 x:1.0000000000000004|2 x:1.0000000000000007", opts: options{Tolerance: "2ulp"}, want: "diverged 2 x 1 1.0000000000000007"},
		{name: "ULPs of printed floats", a: "1 x:1|2 x:1", b: "1 x:1.00000012|2 x:1.0000002", opts: options{Tolerance: "1 ULP"}, want: "diverged 2 x 1 1.0000002"},
		{name: "no tolerance for infinity or checksums", a: `1 x:inf`, b: `1 x:1e308`, opts: options{Tolerance: "50%"}, want: "diverged 1 x +Inf 1e+308"},
		{name: "no tolerance for a checksum", a: `1 hash:100`, b: `1 hash:101`, opts: options{Tolerance: "5"}, want: "diverged 1 hash 100 101"},
		{name: "--offset", a: "1 x:1|2 x:2", b: "11 x:1|12 x:3", opts: options{Offset: -10}, want: "diverged 2 x 2 3"},
		{name: "an offset is suggested", a: every(0, 9, 1, "x:#"), b: "1 x:0|2 x:1|3 x:2|4 x:3|5 x:4", want: "diverged 1 x 1 0", says: "--offset -1"},
		{name: "--range", a: "1 x:1|2 x:2|3 x:3|4 x:4", b: "1 x:0|2 x:2|3 x:0", opts: options{Range: "2:2"}, want: "equal"},

		{name: "heals", a: every(1, 200, 1, "a x:#"), b: every(1, 200, 1, "a x:#") + "|3 a x:0|70 a x:0", want: "diverged 3 a x 3 0", says: "equal again from frame 71"},
		{name: "spreads", a: "1 a x:1|1 b x:1|2 a x:1|2 b x:1", b: "1 a x:2|1 b x:1|2 a x:2|2 b x:2", want: "diverged 1 a x 1 2", says: "It spreads: from 1 differing record to 2"},
		{name: "events differ later", a: "1 x:1|2 x:1|2 !e a", b: "1 x:2|2 x:1|2 !e b", want: "diverged 1 x 1 2", says: "events first differ at frame 2"},
		{name: "state differs later", a: "1 x:1|1 !e|2 x:1", b: "1 x:1|2 x:2", want: "diverged 1 event e -", says: "state first differs at frame 2"},
		{name: "control codes stay text", a: `1 n:"\u001b[2J"`, b: `1 n:"x"`, want: "diverged 1 n \x1b[2J x", says: `"\x1b[2J"`},

		{name: "work on other lanes", a: "1 @a lane:1|1 @b lane:2", b: "1 @b lane:1|1 @a lane:1", want: "equal", says: "schedules differ"},
		{name: "more work", a: "1 @a|2 @a", b: "1 @a|2 @a|2 @a", want: "diverged 2 a count 1 2"},
		{name: "a race is suspected", a: `1 r hp:1|1 @a lane:1 start:0 end:5 reads:["r"] writes:["r"]|1 @b lane:1 start:6 end:9 reads:["r"] writes:["r"]`,
			b: `1 r hp:2|1 @a lane:1 start:0 end:5 reads:["r"] writes:["r"]|1 @b lane:2 start:1 end:9 reads:["r"] writes:["r"]`, want: "diverged 1 r hp 1 2", says: "(suspected)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			a, b := openText(t, short(c.a)), openText(t, short(c.b))
			report := compareFiles(t, a, b, c.opts)
			if outline(report) != c.want || !strings.Contains(report.String(), c.says) {
				t.Errorf("got %q, want %q and %q:\n%s", outline(report), c.want, c.says, report)
			}
			asTraces := compareFiles(t, openText(t, exported(t, a, "trace")), openText(t, exported(t, b, "trace")), c.opts)
			if report.Omit(diff.NoteLine); asTraces.String() != report.String() {
				t.Errorf("as logs:\n%sas traces:\n%s", report, asTraces)
			}
			c.opts.Offset = -c.opts.Offset
			if swapped := compareFiles(t, b, a, c.opts); swapped.Verdict != report.Verdict {
				t.Errorf("with the sides swapped:\n%s", swapped)
			}
		})
	}
}

func TestALogCutAtAnyByteIsNeverCalledDiverged(t *testing.T) {
	jsonl := short(every(1, 3, 1, "ship x:#.25 hp:10|# rock x:1#|# !hit rock n:#|# score:#00"))
	paper, err := os.ReadFile("testdata/paper/first-enemy.log")
	if err != nil {
		t.Fatal(err)
	}
	table := "frame,object,x\n1,ship,-10.25\n2,ship,-20.25\n3,ship,-0.125\n"
	for _, log := range []string{jsonl, table + "4,rock,1\n", "10 9f3a11c2\n11 00ab11c2\n12 ffab11c2\n", "frame 1: crc=9f3a11c2\nframe 2: crc=00ab11c2\n", string(paper) + strings.ReplaceAll(string(paper), ": ", "0: ")} {
		whole := openText(t, log)
		for n := len(log) * 2 / 3; n < len(log); n++ {
			cut := openText(t, log[:n])
			// A cut between two records leaves no sign, and an event that is missing counts.
			if r := compareFiles(t, whole, cut, inspector.CompareOptions{}); r.First != nil && log[n-1] != '\n' && log[n] != '\n' {
				t.Errorf("cut after %q:\n%s", log[n-20:n], r)
			}
		}
	}
}

func TestThePapersLogs(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile("testdata/paper/" + name + ".log")
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	super, meteors := read("collision-super"), read("meteor-super")
	for _, c := range [][3]string{
		{super, read("collision-task-buggy"), "diverged 109 enemy_greenclab_2 event - DELETE"},
		{super, read("collision-task-fixed"), "equal"},
		{meteors, read("meteor-task"), "equal"},
		{meteors, strings.Replace(read("meteor-task"), "57.0", "58.0", 1), "diverged 0 11 y 57 58"},
		{meteors + super, super + read("meteor-task"), "equal"},
		{meteors, super + read("meteor-task"), "equal"},
		{super + meteors, super, "diverged 117 1 event ID -"},
		{read("first-enemy"), super, "nothing-compared"},
		// A trace has more events, fields, digits and frames than its log.
		{"F5: CREATE [NAME]a [COORD]x= 0.333333\n[ID]6 [COORD]x= 1.000000\nF8: DELETE [NAME]a\n",
			short("1 s:1|5 !CREATE a x:0.3333333 hp:1|6 !shot|7 !ID meteor_6 x:1|8 !DELETE a|9 !shot|20 s:1"), "equal"},
		{"F5: CREATE [NAME]a [COORD]x= 0.333333\n", short("1 s:1|5 !CREATE a x:0.3333333|8 !DELETE a"), "shorter"},
	} {
		if r := compareFiles(t, openText(t, c[0]), openText(t, c[1]), inspector.CompareOptions{}); outline(r) != c[2] {
			t.Errorf("got %q, want %q:\n%s", outline(r), c[2], r)
		}
	}
}

func TestTheReportsJSONIsTheContracts(t *testing.T) {
	r := compareFiles(t, openText(t, short("0 s:1|0 a hp:1|1 s:1|1 a hp:1|2 s:1")), openText(t, short("0 s:1|0 a hp:1|1 s:1|1 a x:1|2 s:1")), inspector.CompareOptions{})
	got, _ := json.Marshal(r)
	want := `{"verdict":"diverged","frames_compared":2,"schedule":"unknown","first":{"frame":1,"object":"a","field":"hp","a":"1","b":null,"line_a":4,"line_b":4},`
	if !strings.HasPrefix(string(got), want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPeersNameTheOddOne(t *testing.T) {
	for _, c := range []struct{ logs, groups, odd []string }{
		{[]string{"1 x:1", "1 x:1", "1 x:1"}, []string{"012"}, nil},
		{[]string{"1 x:2", "1 x:1", "1 x:1"}, []string{"12", "0"}, []string{"0"}},
		{[]string{"1 x:1", "1 x:2", "1 x:1", "1 x:2"}, []string{"02", "13"}, nil},
		// Peers that leave at different frames still agree, and the earliest does not tip the count.
		{[]string{"1 x:1", "1 x:1|2 x:9|3 x:9", "1 x:1|2 x:2|3 x:3", "1 x:1|2 x:2"}, []string{"230", "1"}, []string{"1"}},
		{[]string{"1 x:1|2 x:1", "1 x:1", "1 x:1|2 x:1"}, []string{"02", "1"}, []string{"1"}},
		// The first agrees with both others, which do not agree with each other.
		{[]string{"1 x:1", "1 x:1 y:1", "1 x:1 y:2"}, []string{"01", "2"}, []string{"2"}},
	} {
		var files []*inspector.File
		for i, log := range c.logs {
			f, err := inspector.Open(t.Context(), fmt.Sprint(i), strings.NewReader(short(log)), inspector.OpenOptions{})
			if err != nil {
				t.Fatal(err)
			}
			files = append(files, f)
		}
		r, err := inspector.ComparePeers(t.Context(), files, inspector.CompareOptions{})
		if err != nil {
			t.Fatal(err)
		}
		var groups []string
		for _, g := range r.Groups {
			groups = append(groups, strings.Join(g, ""))
		}
		if !slices.Equal(groups, c.groups) || !slices.Equal(r.Odd, c.odd) || (r.Verdict == inspector.Equal) != (len(groups) == 1) {
			t.Errorf("%q: groups %q, odd %q, %s", c.logs, groups, r.Odd, r.Verdict)
		}
	}
}

func TestOptionsThatMakeNoSenseAreRefused(t *testing.T) {
	for _, opts := range []inspector.CompareOptions{
		{Tolerance: "-1"}, {Tolerance: "nan"}, {Tolerance: "1.5ulp"}, {Tolerance: "small"}, {Range: "9:1"}, {Range: "a:b"}, {Ignore: []string{"[z-a]"}},
	} {
		if err := opts.Check(); err == nil || !strings.HasPrefix(err.Error(), "--") {
			t.Errorf("%+v: %v", opts, err)
		}
	}
}
