package inspector_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"

	"github.com/klauspost/compress/zstd"

	"github.com/dandyscope/dandyscope/inspector"
)

type tester interface {
	Helper()
	Fatalf(string, ...any)
}

func openWith(t tester, text string, opts inspector.OpenOptions) *inspector.File {
	t.Helper()
	f, err := inspector.Open(context.Background(), "log", strings.NewReader(text), opts)
	if err != nil {
		t.Fatalf("%v, reading:\n%.2000s", err, text)
	}
	return f
}

func openText(t tester, text string) *inspector.File {
	t.Helper()
	return openWith(t, text, inspector.OpenOptions{})
}

func exported(t tester, f *inspector.File, format string) string {
	t.Helper()
	var out strings.Builder
	if err := f.Export(context.Background(), &out, format); err != nil {
		t.Fatalf("to %s: %v", format, err)
	}
	return out.String()
}

func inUTF16(text string, order binary.AppendByteOrder) string {
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		out = order.AppendUint16(out, unit)
	}
	return string(out)
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func zstded(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

var samples = map[string]string{
	"jsonl":  "{\"frame\": 1, \"object\": \"bé\", \"x\": 1.5}\n{\"frame\": 2, \"event\": \"hit\", \"object\": \"bé\"}\n",
	"csv":    "frame,object,x\n1,bé,1.5\n2,bé,2.5\n",
	"hashes": "1 9f3a11c2\n2 00ab11c2\n",
	"pairs":  "frame 1: bé x=1.5\nframe 2: bé x=2.5\n",
	"log":    "F64: CREATE  [NAME]bé\n[COORD]x= 120.000000  y= -128.000000\n\n[ID]6  [COORD]x= 1.000000  y= 2.000000\n",
	"chrome": "[\n{\"ph\":\"X\",\"name\":\"bé\",\"ts\":1,\"dur\":2,\"pid\":1,\"tid\":1}\n]\n",
}

func TestEveryFormatReadsTheSameHoweverItWasSaved(t *testing.T) {
	savings := map[string]func(string) string{
		"byte-order mark":   func(s string) string { return "\ufeff" + s },
		"CRLF":              func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":                func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"UTF-16":            func(s string) string { return inUTF16("\ufeff"+s, binary.LittleEndian) },
		"UTF-16 big":        func(s string) string { return inUTF16("\ufeff"+s, binary.BigEndian) },
		"UTF-16 unmarked":   func(s string) string { return inUTF16(s, binary.LittleEndian) },
		"Windows-1252":      func(s string) string { return strings.ReplaceAll(s, "é", "\xe9") },
		"separate accents":  func(s string) string { return strings.ReplaceAll(s, "é", "e\u0301") },
		"no last line end":  func(s string) string { return strings.TrimSpace(s) },
		"blank lines":       func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n  \n") },
		"banner":            func(s string) string { return "Engine 2.1, built on a Tuesday\n# seed 7\n" + s },
		"code fence":        func(s string) string { return "```\n" + s + "```\n" },
		"zeros after crash": func(s string) string { return s + strings.Repeat("\x00", 500) },
		"gzip":              gzipped,
		"zstd":              zstded,
		"gzip twice":        func(s string) string { return gzipped(gzipped(s)) },
	}
	for format, sample := range samples {
		want := exported(t, openText(t, sample), "jsonl")
		for name, save := range savings {
			f, err := inspector.Open(t.Context(), "log", iotest.OneByteReader(strings.NewReader(save(sample))), inspector.OpenOptions{})
			if err != nil {
				t.Errorf("%s, %s: %v", format, name, err)
			} else if got := exported(t, f, "jsonl"); got != want || f.Format() != format {
				t.Errorf("%s, %s: read as %s\n%swant\n%s", format, name, f.Format(), got, want)
			}
		}
	}
}

// Each case gives a log and the records that it holds, with ' for " and without the braces.
func TestLogsAsTheyReallyAreGiveTheRightRecords(t *testing.T) {
	const hash = "'frame':120,'hash':'9f3a11c2'"
	type options = inspector.OpenOptions
	for _, c := range []struct {
		name, log, want, warning string
		opts                     options
	}{
		{name: "bare hash", log: "120 9f3a11c2", want: hash},
		{name: "hash with 0x", log: "120,0x9F3A11C2", want: hash},
		{name: "labelled hash", log: "frame 120: crc=9f3a11c2", want: hash},
		{name: "hash after a timestamp", log: "2024-05-01 12:00:01.250 [INFO] 120 9f3a11c2", want: hash},
		{name: "hash after an ISO time", log: "2024-05-01T12:00:01Z Tick=120 Checksum: 0X9F3A11C2", want: hash},
		{name: "hash after Unix time", log: "1714564801.25 120 9f3a11c2\n1714564801250 121 9f3a11c2", want: hash + "|" + "'frame':121,'hash':'9f3a11c2'"},
		{name: "hash in colour", log: "\x1b[32mframe 120\x1b[0m hash 9f3a11c2", want: hash},
		{name: "hash that looks like a number", log: "1 1e50\n2 0070\n", want: "'frame':1,'hash':'1e50'|'frame':2,'hash':'0070'"},
		{name: "hash with other pairs", log: "frame=1 crc=ab input=5", want: "'frame':1,'hash':'ab','input':5"},
		{name: "hash after a logger's name", log: "2024-01-02 03:04:05,123 INFO sim: 120 9f3a11c2 # level start", want: hash},
		{name: "hash of an object", log: "1: crc=ab object=ship", want: "'frame':1,'object':'ship','hash':'ab'"},
		{name: "hash among prose", log: "frame 119: loading level\n120 9f3a11c2\n121 ab\nbye\n", want: hash + "|'frame':121,'hash':'ab'", warning: "skipped 2 lines"},
		{name: "hash cut", log: "120 9f3a11c2\n121 9f3a", want: hash, warning: "cut short"},
		{name: "hash cut after its label", log: "frame 120: crc=9f3a11c2\nframe 121: cr", want: hash, warning: "cut short"},

		{name: "nesting", log: `{"tick":7,"object":"a","vel":{"x":0,"y":-1},"p":[1,2],"e":[]}`, want: "'frame':7,'object':'a','vel.x':0,'vel.y':-1,'p.0':1,'p.1':2,'e':'[]'"},
		{name: "header", log: "{\"version\":1}\n{\"Frame\":1,\"x\":1}", want: "'frame':1,'x':1", warning: "skipped 1 line without a record"},
		{name: "not finite", log: `{"frame":1,"a":nan,"b":-nan(ind),"c":inf,"d":-Infinity,"e":-1.#IND00,"f":9.0e+999}`, want: "'frame':1,'a':'NaN','b':'NaN','c':'Infinity','d':'-Infinity','e':'NaN','f':'9.0e+999'"},
		{name: "64 bits", log: `{"frame":1000000000000000,"object":18446744073709551615,"a":9007199254740993,"b":-9223372036854775808,"c":18446744073709551616}`,
			want: "'frame':1000000000000000,'object':'18446744073709551615','a':9007199254740993,'b':-9223372036854775808,'c':'18446744073709551616'"},
		{name: "Python's print", log: `{'frame': 1, 'ok': True, 'target': None,}`, want: "'frame':1,'ok':true,'target':null"},
		{name: "escapes", log: `{"frame":"3","p":"C:\dir\u00e9\ud83d\ude00"}`, want: `'frame':3,'p':'C:\\diré😀'`},
		{name: "logger's prefix", log: "[12:00:01] {main} {\"frame\":1,\"x\":1}\nI/game: {\"frame\":2,\"x\":2}", want: "'frame':1,'x':1|'frame':2,'x':2"},
		{name: "one indented array", log: "[\n {\n  \"frame\": 1,\n  \"x\": 1\n },\n {\"frame\": 2.0, \"x\": 2},\n]", want: "'frame':1,'x':1|'frame':2,'x':2"},
		{name: "out of order", log: `{"frame":2,"x":2} {"frame":-1,"x":1} {"frame":2,"y":3}`, want: "'frame':-1,'x':1|'frame':2,'x':2,'y':3"},
		{name: "cut", log: "{\"frame\":1,\"x\":1}\n{\"frame\":2,\"x\":12", want: "'frame':1,'x':1", warning: "at line 2"},
		{name: "cut before the frame's key", log: "{\"frame\":1,\"x\":1}\n{\"fr", want: "'frame':1,'x':1", warning: "cut short"},
		{name: "told twice", log: `{"frame":4,"x":1,"y":1} {"frame":5,"x":1} {"frame":4,"x":2}`, want: "'frame':4,'x':2,'y':1|'frame':5,'x':1", warning: "frame 4 is the first"},
		{name: "rollback", opts: options{Rollback: true},
			log:  `{"frame":4,"x":1,"y":1} {"frame":4,"event":"e"} {"frame":5,"event":"f"} {"frame":4,"x":2} {"frame":5,"event":"g"}`,
			want: "'frame':4,'x':2|'frame':5,'event':'g'"},
		{name: "rollback of one frame, events first", opts: options{Rollback: true},
			log:  `{"frame":4,"event":"e"} {"frame":4,"x":1} {"frame":4,"event":"f"} {"frame":4,"x":2}`,
			want: "'frame':4,'x':2|'frame':4,'event':'f'"},
		{name: "rollback keeps a late line", opts: options{Rollback: true},
			log:  `{"frame":4,"object":"a","x":1} {"frame":5,"x":1} {"frame":4,"object":"b","x":1}`,
			want: "'frame':4,'object':'a','x':1|'frame':4,'object':'b','x':1|'frame':5,'x':1"},
		{name: "task", log: `{"frame":7,"task":"physics","lane":"worker 2","start":116690,"end":116950.5,"reads":["ship"],"writes":["rock_3"]} {"frame":7,"task":"ai","after":"physics","n":1}`,
			want: "'frame':7|'frame':7,'task':'physics','lane':'worker 2','start':116690,'end':116950.500,'reads':['ship'],'writes':['rock_3']" +
				"|'frame':7,'task':'ai','lane':'main','start':116950.500,'end':116950.500,'after':['physics'],'detail':'n=1'"},
		{name: "a counter under another name", log: "step,x\n1,2.5\n", want: "'frame':1,'x':2.5"},
		{name: "columns of one name", log: "frame,x,x\n1,2,3\n", want: "'frame':1,'x':2,'x#2':3"},
		{name: "an object with a task", log: "frame,object,task\n1,peon,mine\n", want: "'frame':1,'object':'peon','.task':'mine'"},
		{name: "--key of two columns", log: "frame,type,n,x\n1,a,7,2\n", opts: options{Key: "type,n"}, want: "'frame':1,'object':'a 7','x':2"},
		{name: "--objects", log: `{"frame":1,"w":{"b":[{"id":1,"n":5}]}}`, opts: options{Objects: []string{"w.b[n]"}}, want: "'frame':1,'w.b':'[1 in all]'|'frame':1,'object':'w.b[n=5]','id':1"},
		{name: "pattern with leading blanks", opts: options{Pattern: `^== (?P<frame>\d+)|^(?P<object>\w+):|^  hp (?P<hp>\d+)`}, log: "== 1\na:\n  hp 5\n", want: "'frame':1,'object':'a','hp':5"},
		{name: "--frame-key", log: `{"step":3,"frame":9}`, opts: options{FrameKey: "step"}, want: "'frame':3,'.frame':9"},

		{name: "empty cells", log: "frame,object,event,x,score\n1,,,,5\n1,a,,2,\n1,a,hit,,\n,,,,\n", want: "'frame':1,'score':5|'frame':1,'object':'a','x':2|'frame':1,'event':'hit','object':'a'"},
		{name: "tabs", log: "object\tTICK\tx\n\t1\t5\n", want: "'frame':1,'x':5"},
		{name: "columns of spaces", log: "# frame object x\n  1   a   2.5\n", want: "'frame':1,'object':'a','x':2.5"},
		{name: "decimal commas", log: "sep=;\nframe;x;y;z\n1;1,500;-1.234,5;1\u00a0234,5\n2;1.234;2,5e-3;nan\n", want: "'frame':1,'x':1.5,'y':-1234.5,'z':1234.5|'frame':2,'x':1234,'y':0.0025,'z':'NaN'"},
		{name: "other digits and signs", log: "frame;x;y\n１;１２;−1,5\n", want: "'frame':1,'x':12,'y':-1.5"},
		{name: "semicolons and points", log: "frame;x\n1;1.234\n", want: "'frame':1,'x':1.234"},
		{name: "thousands", log: "frame,x,y\n\"1,000\",\"1,234.5\",0.5\n", want: "'frame':1000,'x':1234.5,'y':0.5"},
		{name: "quotes", log: "frame, object, say\n1, \"a,b\", \"x\ny \"\"z\"\"\"\n", want: `'frame':1,'object':'a,b','say':'x\u000ay \'z\''`},
		{name: "title and units", log: "Run 7, 2 May\n\nframe,x\n-,m\n1,2\nframe,x\n2,3\nTotal,5\n", want: "'frame':1,'x':2|'frame':2,'x':3", warning: "skipped 3 lines"},
		{name: "a data frame's index and float ids", log: ",frame,object,x\n0,1.0,7.0,2\n", want: "'frame':1,'object':'7','x':2"},
		{name: "timestamps before rows", log: "[0.1] frame,x\n[0.2] 1,2\n", want: "'frame':1,'x':2"},
		{name: "checksum column", log: "frame,CRC\n1,0x00E5\n2,12e3\n", want: "'frame':1,'CRC':'00e5'|'frame':2,'CRC':'12e3'"},
		{name: "row cut", log: "frame,x,y\n1,2,3\n2,2", want: "'frame':1,'x':2,'y':3", warning: "cut short"},
		{name: "--key", log: "frame,unit no,x\n1,7,2\n", opts: options{Key: "Unit No"}, want: "'frame':1,'object':'7','x':2"},
		{name: "--key that is not there", log: "frame,x\n1,2\n", opts: options{Key: "id"}, want: "'frame':1,'x':2", warning: `no record has the column "id"`},
		{name: "key guessed", log: "frame,id,x\n1,7,2\n1,8,3\n", want: "'frame':1,'object':'7','x':2|'frame':1,'object':'8','x':3"},

		{name: "paper, any spacing and case", log: "<< task dandy\n12:00:01 f9:delete\n[name] a_1 [coord]X=1,5  y= -2.000000..\n...\n  vx= nan\n[BULLET]tlv1 = 2, tlv2 = 0 llv1 = 0\n",
			want: "'frame':9,'event':'DELETE','object':'a_1','x':1.5,'y':-2,'vx':'NaN','tlv1':2,'tlv2':0,'llv1':0"},
		{name: "paper cut in a number", log: "F1: CREATE [NAME]a\n[COORD]x= 1.000000  y= 2.000000\nF2: CREATE [NAME]b\n[COORD]x= 1.000000  y= 2.0",
			want: "'frame':1,'event':'CREATE','object':'a','x':1,'y':2", warning: "cut short"},
		{name: "paper cut at a name", log: "F1: CREATE [NAME]a\nF2: CREATE [NA", want: "'frame':1,'event':'CREATE','object':'a'", warning: "cut short"},

		{name: "pattern", opts: options{Pattern: `t=(?P<frame>\d+) (?P<object>\w+) at (?P<x>\S+)`}, log: "hello\nt=1 ship at 2.5\n", want: "'frame':1,'object':'ship','x':2.5", warning: "skipped 1 line that --pattern"},
		{name: "pattern under headings", opts: options{Pattern: `== (?P<frame>\d+)|(?P<object>\w+): (?P<hp>\d+)`}, log: "== 1\na: 5\n== 2\na: 4\n", want: "'frame':1,'object':'a','hp':5|'frame':2,'object':'a','hp':4"},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := openWith(t, c.log, c.opts)
			got := strings.NewReplacer("}\n{", "|", `"`, "'").Replace(exported(t, f, "jsonl"))
			if got = got[1 : len(got)-2]; got != c.want {
				t.Errorf("read as %s:\n got %s\nwant %s", f.Format(), got, c.want)
			}
			if warnings := strings.Join(f.Warnings(), "\n"); !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
				t.Errorf("warnings %q, want %q", warnings, c.warning)
			}
			if _, _, err := inspector.Check(t.Context(), "log", strings.NewReader(c.log), c.opts); err != nil {
				t.Errorf("Check: %v", err)
			}
		})
	}
}

func TestWhatIsAmbiguousOrBrokenIsRefusedWithItsPlaceAndCause(t *testing.T) {
	const good = "{\"frame\":1,\"x\":1}\n"
	for log, want := range map[string]string{
		"":                            "the file is empty",
		"dear diary\n":                "--pattern",
		"PK\x03\x04zipped":            "zip archive",
		"\x01\x02\x03\x04\x05\x06abc": "binary data",
		"\x89DTR":                     "cut short within its header",
		"frame,x\n":                   "no records",
		good + "{\"frame\":2,\"x\":{\"frame\":3,\"x\":1}\n" + good: "line 2: expected a comma",
		good + "{\"frame\":2,\"x\":1,5,\"y\":2}\n" + good:          "line 2: a number has a decimal comma",
		good + "{\"frame\":2,\"na\n" + good:                        "line 2: a string is not closed",
		good + "\"frame\":2,\"x\":1}\n" + good:                     "line 2: a record has lost its beginning",
		good + "\n{\"frame\":2.5}\n":                               `line 3: frame is "2.5"`,
		good + "{\"frame\":2,\"x\":oops}\n":                        "line 2: expected a value",
		`{"frame":1,"task":"a","start":"noon"}`:                    "not a time",
		"frame,x\n1,2\n2,3,4\n":                                    "line 3: the row has 3 cells",
		"frame\tx\n1\t1,234\n":                                     `line 2: column "x": "1,234" may have a decimal comma`,
		"frame,x\n1,2\n,3\n":                                       "line 3: the row has values but no frame",
		"frame,x\n1,\"2\n2,3\n3,4\n4,5\n":                          "line 2: a quote is opened",
		"F1: CREATE [NAME]a\n[COORD]x= 1\n[COORD]x= 2\n":           `line 3: the row that begins at line 1 has "x" twice`,
		"[{\"ph\":\"X\",\"ts\":1,\"dur\":1},\n{\"ph\" \"X\"}]":     "line 2: expected a key",
		gzipped(good)[:len(gzipped(good))-8] + "12345678":          "gzip data is damaged",
	} {
		_, err := inspector.Open(t.Context(), "my.log", strings.NewReader(log), inspector.OpenOptions{})
		if err == nil || !strings.HasPrefix(err.Error(), "my.log: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200q: %v, want %q", log, err, want)
		}
	}
}

// An endless reader repeats a text, and counts what was taken.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func TestInputPastALimitIsRefusedWithoutReadingOn(t *testing.T) {
	var lanes, threads, fields strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&lanes, "{\"frame\":1,\"task\":\"a\",\"lane\":%d}\n", i)
		fmt.Fprintf(&threads, `{"ph":"X","ts":1,"dur":1,"tid":%d},`, i)
		fmt.Fprintf(&fields, `"f%d":1,`, i)
	}
	for _, c := range []struct {
		start, then, want string
		opts              inspector.OpenOptions
	}{
		{start: `{"frame":1,"x":"`, then: "a", want: "longer than 16 MiB"},
		{start: "1 abcd\n", then: "a", want: "line 2: over the limit: a line"},
		{start: `{"frame":1,"x":` + strings.Repeat("[", 100) + strings.Repeat("]", 100) + "}", then: "\n", want: "nested more than 64"},
		{start: `{"frame":1,"event":"e",` + fields.String() + "}", then: "\n", want: "more than 16384 fields"},
		{then: lanes.String(), want: "line 4097: over the limit: more than 4096 lanes"},
		{start: "[", then: threads.String(), want: "more than 4096 lanes"},
		{then: "1 abcd\n", opts: inspector.OpenOptions{MaxUnpacked: 1 << 20}, want: "more than 1 MiB once unpacked"},
		{start: gzipped("1 abcd\n"), then: gzipped(strings.Repeat("#"+strings.Repeat(" ", 1<<20)+"\n", 4)), want: "more than 250 times its size"},
	} {
		rest := &endless{text: strings.Repeat(c.then, 1+4096/len(c.then))}
		_, err := inspector.Open(t.Context(), "log", io.MultiReader(strings.NewReader(c.start), io.LimitReader(rest, 32<<20)), c.opts)
		if !errors.Is(err, inspector.ErrTooLarge) || !strings.Contains(err.Error(), c.want) || rest.read > 20<<20 {
			t.Errorf("after %d bytes: %v, want %q", rest.read, err, c.want)
		}
	}
}

func TestOpenReportsProgressAndCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	_, err := inspector.Open(ctx, "log", &endless{text: strings.Repeat("1 abcd\n", 1000)}, inspector.OpenOptions{Progress: func(read int64) {
		if read > 1<<19 {
			cancel()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestACutCompressedLogOpensAsFarAsItGoes(t *testing.T) {
	var log strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&log, "%d %08x\n", i, uint32(i)*2654435761)
	}
	for _, packed := range []string{gzipped(log.String()), zstded(log.String())} {
		report := compareFiles(t, openText(t, log.String()), openText(t, packed[:len(packed)*9/10]), inspector.CompareOptions{})
		if report.Verdict != inspector.Shorter || report.FramesCompared < 5000 || len(report.Warnings) == 0 {
			t.Errorf("%v%q", report, report.Warnings)
		}
	}
}

func TestCheckNamesTheFormatAndCountsFrames(t *testing.T) {
	for format, sample := range samples {
		f := openText(t, sample)
		want, _ := f.Info(t.Context())
		for name, text := range map[string]string{format: sample, "trace": gzipped(exported(t, f, "trace"))} {
			if got, frames, err := inspector.Check(t.Context(), "log", strings.NewReader(text), inspector.OpenOptions{}); got != name || frames != want.Frames {
				t.Errorf("%s as %s: %s, %d frames, %v", format, name, got, frames, err)
			}
		}
	}
}
