package inspector_test

import (
	"strings"
	"testing"

	"github.com/dandyscope/dandyscope/inspector"
)

func TestAColumnThatListsTheSameThingsEachFrameNamesTheObjects(t *testing.T) {
	for log, key := range map[string]string{
		"frame,player,x\n1,0,1\n1,1,2\n2,0,1\n2,1,2\n":                                         "player",
		"frame,team,x,car\n1,a,0.5,red\n1,a,1.5,blue\n2,a,0.5,blue\n2,a,1.5,red":               "car",
		"frame,n\n1,0\n1,1\n1,2\n1,3\n1,4\n1,5\n1,6\n1,7\n":                                    "n",
		"frame=1 slot=0 hp=5\nframe=1 slot=1 hp=5\nframe=2 slot=0 hp=5\nframe=2 slot=1 hp=4\n": "slot",

		"frame,facing\n1,0\n2,0\n1,1\n2,1\n": "", // a rollback
		"frame,input\n1,0\n1,1\n2,0\n2,1\n":  "", // a prediction and its correction
		"frame,score\n1,0\n1,1\n2,2\n2,3\n":  "",
		"frame,score\n1,0\n1,1\n":            "",
	} {
		info, err := openText(t, log).Info(t.Context())
		if _, got, _ := strings.Cut(info.Reading, `objects by "`); err != nil || strings.TrimSuffix(got, `" (--key)`) != key {
			t.Errorf("%q: want the key %q: %s, %v", log, key, info.Reading, err)
		}
	}
}

func TestAMistypedKeyThatWouldLoseRowsIsAnError(t *testing.T) {
	_, err := inspector.Open(t.Context(), "log", strings.NewReader("frame,car,x\n1,a,1\n1,b,2\n"), inspector.OpenOptions{Key: "cra"})
	if err == nil || !strings.Contains(err.Error(), `"cra"`) {
		t.Errorf("got %v", err)
	}
}
