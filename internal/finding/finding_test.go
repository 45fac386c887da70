package finding

import "testing"

func TestAFindingShowsWhatIsKnownOfItsLocation(t *testing.T) {
	web := Resource{Kind: "Pod", Namespace: "shop", Name: "web"}
	for at, want := range map[Location]string{
		{}:                        "error[no-node]: 100%",
		{File: "a.yaml"}:          "error[no-node] a.yaml: 100%",
		{Line: 3}:                 "error[no-node] line 3: 100%",
		{File: "a\x1b[2J\n.yaml"}: `error[no-node] a\x1b[2J\n.yaml: 100%`,
		{File: "##[error]a"}:      `error[no-node] ##\x5berror]a: 100%`,
		{File: "a", Line: 3, Resource: web, Component: "c", Field: "spec"}: "error[no-node] a:3 Pod shop/web (c) spec: 100%",
	} {
		if got := at.Finding(NoNode, "%s", "100%").String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestOnlyErrorsFail(t *testing.T) {
	list := List{New(Checked, "a"), New(UnknownKind, "b")}
	if list[0].Severity != Info || list[1].Severity != Warning || list.Err() != nil {
		t.Errorf("got %v", list)
	}
	if list = append(list, New(InvalidInput, "c")); list.Err() == nil || !list.Has(InvalidInput) || list.Has(NoNode) {
		t.Errorf("got %v", list)
	}
}

func TestSuggest(t *testing.T) {
	for typed, want := range map[string]string{
		"tabel": "did you mean table?", "JSON": "did you mean json?", "xml": "use one of table, json",
	} {
		if got := Suggest(typed, []string{"table", "json"}); got != want {
			t.Errorf("%s: got %q", typed, got)
		}
	}
}
