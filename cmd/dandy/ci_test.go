//go:build !js

package main

import (
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type invocation struct {
	args           string
	status         int
	stdout, stderr string
}

func expectAll(t *testing.T, commands []invocation) {
	t.Helper()
	for _, c := range commands {
		if got := dandy(t, strings.Fields(c.args)...); got.status != c.status || !strings.Contains(got.stdout, c.stdout) ||
			!strings.Contains(got.stderr, c.stderr) || c.stderr == "" && got.stderr != "" {
			t.Errorf("%s: %+v", c.args, got)
		}
	}
}

// frames repeats a line for each frame, with # as its number.
func frames(from, to int, line string) (log string) {
	for frame := from; frame <= to; frame++ {
		log += strings.ReplaceAll(line, "#", fmt.Sprint(frame)) + "\n"
	}
	return log
}

func TestGapsAreInTheVerdictOfEveryCommand(t *testing.T) {
	needShell(t)
	inFolderWith(t, map[string]string{
		"old": frames(1, 5, "frame # ship x=#"), "new": frames(1, 5, "frame # ship x=# fuel=9"), "late": frames(3, 5, "frame # ship x=#"),
		"run1": frames(1, 5, "frame # ship x=#"), "run2": frames(1, 5, "frame # ship x=# fuel=9"),
		"banner1": "built at noon\n1 ab\n", "banner2": "built at night\n1 ab\n",
	})
	expectAll(t, []invocation{
		{"diff old old --json", exitFine, `"complete": true`, ""},
		{"diff old new", exitFine, "Equal where compared", ""},
		{"diff old new --json", exitFine, `"complete": false`, ""},
		{"diff old new --strict --json", exitFound, `"verdict": "incomplete"`, ""},
		{"diff old new --strict --ignore fuel", exitFine, "Equal:", ""},
		{"diff old late", exitFine, "before B begins at frame 3", ""},
		{"diff old late --strict --range 3:", exitFine, "Equal:", ""},
		{"diff old old new", exitFine, "old (A) and new (B): only B logs: fuel", ""},
		{"diff old old new --strict", exitFound, "Incomplete", ""},
		{"diff old old --ignore fuel,x.y --only ship", exitFine, "Equal", "--ignore fuel matches nothing"},
		{"diff old old old --only ship --only rock", exitFine, "Equal", "--only rock matches nothing"},
		{"repeat --runs 2 -o kept -- cat run{run}", exitFound, "ship.fuel is missing in A and 9 in B", ""},
		{"repeat --runs 2 -o kept -- cat banner{run}", exitFine, "Equal where compared", ""},
		{"repeat --runs 2 -o kept --strict -- cat banner{run}", exitFound, "Incomplete", ""},
		{"repeat --runs 2 -o kept --golden old -- cat old", exitFine, "Equal", ""},
		{"repeat --runs 2 -o kept --golden new -- cat old", exitFound, "only A logs: fuel", ""},
		{"repeat --runs 2 -o kept --golden gone -- cat old", exitUnable, "", "--golden"},
	})
}

func TestReportsForCIHoldTheReasonAndKeepTextText(t *testing.T) {
	inFolderWith(t, map[string]string{"a": `{"frame":1,"say":"<b>"}`, "b": "{\"frame\":1,\"say\":\"``` @all\"}"})
	for _, files := range []string{"a b", "a a b"} {
		expectAll(t, []invocation{{"diff --junit r.xml --markdown r.md " + files, exitFound, "Diverged at frame 1", ""}})
		var junit struct {
			Failures []string `xml:"testsuite>testcase>failure"`
		}
		text, _ := os.ReadFile("r.xml")
		if err := xml.Unmarshal(text, &junit); err != nil || len(junit.Failures) != 1 || !strings.Contains(junit.Failures[0], `say is "<b>" in A`) {
			t.Errorf("%v:\n%s", err, text)
		}
		text, _ = os.ReadFile("r.md")
		if parts := strings.Split(string(text), "````"); len(parts) != 3 || parts[0] != "### Dandyscope: Diverged at frame 1\n\n" || !strings.Contains(parts[1], "@all") {
			t.Errorf("%s", text)
		}
	}
	expectAll(t, []invocation{{"diff a b --junit b", exitUnable, "", "both name b"}, {"diff a b --json --markdown -", exitUnable, "", "standard output"}})
}

func TestSynctestFailsOnlyWhereTheSameInputGaveAnotherState(t *testing.T) {
	const same, other = "frame # input=0 x=#", "frame # input=0 x=-#"
	inFolderWith(t, map[string]string{
		"sound":     frames(1, 6, same) + frames(4, 9, same),
		"broken":    frames(1, 6, same) + frames(4, 4, same) + frames(5, 9, other),
		"corrected": frames(1, 6, same) + frames(3, 3, same) + "frame 4 input=1 x=0\n" + frames(5, 9, other),
		"replayed":  frames(1, 6, same) + frames(1, 5, same) + frames(6, 6, other),
		"doubled":   frames(1, 4, "# ab#\n# ab#") + "5 ab5\n5 cd5\n",
		"grows":     frames(1, 4, same) + frames(3, 5, same+" dead=1"),
		"once":      frames(1, 6, same),
	})
	expectAll(t, []invocation{
		{"synctest sound", exitFine, "3 frames simulated again", ""},
		{"synctest broken", exitFound, "Diverged at frame 5: x is 5 in A and -5 in B.\nA is that frame at line 5, and B the same frame at line 8", ""},
		{"synctest broken --ignore x", exitUnable, "", "nothing was compared"},
		{"synctest corrected", exitFine, "3 frames came again after other input", ""},
		{"synctest replayed", exitFound, "at frame 6", ""},
		{"synctest doubled", exitFound, "at frame 5", ""},
		{"synctest grows", exitFound, "dead is missing in A", ""},
		{"synctest once", exitUnable, "gives no frame twice", "nothing was compared"},
	})
}

func TestTheBisectRecipeFindsTheCommitAndSkipsThoseThatDoNotBuild(t *testing.T) {
	script, _ := filepath.Abs("../../docs/bisect.sh")
	program := filepath.Join(t.TempDir(), "dandy")
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	needShell(t)
	history := exec.Command("sh", "-ec", `
		git init -q . && printf '1 ab\n2 cd\n' > ../golden.log
		commit() { printf '%s\n' "$2" > build.sh; printf "1 ab\n2 $3\n" > game.log; git add .; git -c user.name=t -c user.email=t@example.com commit -qm "$1" --allow-empty; }
		commit first true cd; commit fine true cd; commit unbuilt false ef; commit unbuilt false ef; commit mended true cd
		commit culprit true ef; commit later true ef; commit last true ef
		git bisect start HEAD HEAD~7
		git bisect run sh "$0" ../golden.log 'sh build.sh' cat game.log`, script)
	history.Env = append(os.Environ(), "PATH="+filepath.Dir(program)+string(filepath.ListSeparator)+os.Getenv("PATH"), "TMPDIR="+t.TempDir(), "LC_ALL=C")
	out, err := history.CombinedOutput()
	if _, verdict, _ := strings.Cut(string(out), "is the first bad commit"); err != nil || !strings.Contains(verdict, "culprit") {
		t.Errorf("%v:\n%s", err, out)
	}
}

func TestOptionsForReadingChangeWhatIsRead(t *testing.T) {
	inFolderWith(t, map[string]string{
		"noon": "12:00:01 x=1.0\n12:00:02 x=2\n", "night": "23:00:01 x=1\n23:00:02 x=2\n",
		"abc": "open door\ntake key\nwalk north\nwalk east\nsleep\n", "abxc": "open door\ntake key\ndrop key\nwalk north\nwalk east\nsleep\n",
		"cake": "Preheat the oven.\nWhisk 3 eggs.\n", "book.xlsx": "PK\x03\x04sheet",
		"a.bin": "SAV\x00\x01\x00\x00\x00\x00\x00\x0c\x42\xff\xff", "b.bin": "SAV\x00\x02\x00\x00\x00\x00\x00\x0c\x42\xfe\xff",
		"steady": frames(1, 20, "tick # x=#"), "stalls": frames(1, 9, "tick # x=#") + "tick 10 x=9\ntick 11 x=10\ntick 12 x=11\ntick 13 x=12\ntick 14 x=13\n",
		"wall1": frames(1, 4, `{"frame":#,"ts":170000000#,"ptr":"0x55d0c0a012#0","hp":3}`), "wall2": frames(1, 4, `{"frame":#,"ts":171000000#,"ptr":"0x5611c0a017#0","hp":3}`),
		"hit1": frames(1, 4, "frame # wall=100 took=10 role=tank rng=0x55d0c0a01230"), "hit2": frames(1, 4, "frame # wall=90 took=12 role=healer rng=0x55d0c0a01238"),
		"map1": "# @ . . #\n# . . . #\n", "map2": "# . @ . #\n# . . . #\n", "gap1": "|o   |\n", "gap2": "|  o |\n",
		"cool1": frames(1, 4, "frame # cooldown=3s seed=1700000001"), "cool2": frames(1, 4, "frame # cooldown=4s seed=1700000002"),
	})
	expectAll(t, []invocation{
		{"diff noon night", exitFine, "noise, which differs: timestamps", ""},
		{"diff noon night --lines", exitFound, "Diverged at line 1", ""},
		{"diff abc abxc", exitFound, "Diverged at line 3: B has a line that A lacks", ""},
		{"diff abc abxc", exitFound, "equal again from line 3", ""},
		{"diff abc cake", exitUnable, "nothing to do with each other", "nothing was compared"},
		{"diff abc book.xlsx", exitUnable, "", "book.xlsx: this is a zip archive or a spreadsheet"},
		{"diff a.bin b.bin", exitFound, "bytes 4 to 7", ""},
		{"diff a.bin b.bin --layout skip:8,x:f32,hp:i16", exitFound, "hp is -1 in A and -2 in B", ""},
		{"diff a.bin b.bin --layout skip:8,x:f32,skip:2", exitFine, "what was skipped, which differs", ""},
		{"diff a.bin b.bin --layout x:f33", exitUnable, "", `"x:f33" is neither`},
		{"diff a.bin b.bin --layout skip:20", exitUnable, "", "ends after 14 bytes"},
		{"diff steady stalls", exitFound, "B is A shifted: it is 1 frame late", ""},
		{"diff steady stalls --frame-key turn", exitUnable, "", `no line has the number "turn"`},
		{"diff wall1 wall2 --strict", exitFine, "timestamps (ts=1700000001 in A, ts=1710000001 in B); addresses", ""},
		{"diff cool1 cool2 --only cooldown", exitFound, "Diverged at frame 1", ""},
		{"diff hit1 hit2", exitFound, "wall is 100 in A", ""},
		{"diff hit1 hit2 --only took", exitFound, "took is 10 in A", ""},
		{"diff hit1 hit2 --only role", exitFound, "healer", ""},
		{"diff hit1 hit2 --only rng", exitFound, "rng is 0x55d0c0a01230", ""},
		{"diff map1 map2", exitFound, "Diverged at line 1", ""},
		{"diff gap1 gap2 --lines", exitFound, "Diverged at line 1", ""},
		{"diff cool1 cool2 --only seed", exitFound, "Diverged at frame 1", ""},
	})
}
