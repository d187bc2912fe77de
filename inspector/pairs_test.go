package inspector_test

import (
	"strings"
	"testing"
)

// Records are written with ' for ", without the braces, and with | between them.
func TestPrintedNamesAndValuesAreReadWithoutAPattern(t *testing.T) {
	const ship = "'frame':7,'object':'ship','x':1.5,'hp':3"
	for log, want := range map[string]string{
		"frame=7 object=ship x=1.5 hp=3":                         ship,
		"Frame 7: ship x=1.5 hp=3":                               ship,
		"Frame #7 - ship: x = 1.5, hp = 3":                       ship,
		"[tick 7] [ship] x: 1.5; hp: 3":                          ship,
		"frame=7,object=ship,x=1.5,hp=3":                         ship,
		"frame 7: ship(x=  1.5, hp=  3)":                         ship,
		"object=ship x=1.5 frame=7 hp=3":                         ship,
		"[00:01.250] [tid=9] frame=7 ship x=1.5 hp=3":            ship,
		"2024-05-01 12:00:01 INFO sim: frame 7: ship x=1.5 hp=3": ship,
		"v=2\n--- frame 7 ---\n  ship x=1.5 hp=3\nship sinks":    ship + "|'frame':7,'object':'ship sinks'",
		"frame=7 time=20000.017578":                              "'frame':7,'time':20000.017578",
		"frame=7 pos=(1.5, -2) v=[1,2]":                          "'frame':7,'pos.0':1.5,'pos.1':-2,'v.0':1,'v.1':2",
		"frame=7 pos={X:1 Y:2} e=[]":                             "'frame':7,'pos.X':1,'pos.Y':2,'e':'[]'",
		"frame=7 x=1,5 p=(1,5, -2,5) n=1":                        "'frame':7,'x':'1,5','p.0':'1,5','p.1':'-2,5','n':1",
		`frame=7 say="x=1, (y" to= n=1`:                          "'frame':7,'say':'x=1, (y','to':'','n':1",
		"frame=7 x=-nan(ind) s=State::Idle n=1":                  "'frame':7,'x':'NaN','s':'State::Idle','n':1",
		"frame 7: Player 2 hp=0 DEAD":                            "'frame':7,'object':'Player 2','hp':0,'text':'DEAD'",
		"frame 7: a x=1 b x=2":                                   "'frame':7,'object':'a','x':1,'x#2':2,'text':'b'",
		"frame 7: moved id=1 x=1\nframe 7: moved id=2 x=5":       "'frame':7,'object':'moved 1','x':1|'frame':7,'object':'moved 2','x':5",
		"frame=7 entity=1 x=1\nframe=7 entity=2 x=5":             "'frame':7,'object':'1','x':1|'frame':7,'object':'2','x':5",
		"frame=7 event=hit object=rock damage=4":                 "'frame':7,'event':'hit','object':'rock','damage':4",
		"frame 7 hash ab12\nframe=7 object=ship x=1.5 hp=3":      "'frame':7,'hash':'ab12'|" + ship,
		"frame 1\nn=1\nframe 2: fps=60\nn=2":                     "'frame':1,'n':1|'frame':2,'fps':60,'n':2",
		"keyframe=3 frame_time=2 tick=7 n=1":                     "'frame':7,'keyframe':3,'frame_time':2,'n':1",
		"frame 7: ship x=1.5 hp=3\nLoaded 12 files in 3 ms":      ship,
	} {
		f := openText(t, log+"\n")
		got := strings.NewReplacer("}\n{", "|", `"`, "'").Replace(strings.Trim(exported(t, f, "jsonl"), "{}\n"))
		if got != want {
			t.Errorf("%q as %s:\n got %s\nwant %s", log, f.Format(), got, want)
		}
	}
}
