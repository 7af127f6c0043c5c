package console

import "github.com/onceplane/onceplane/lab/contract"

func contractScreen() screen {
	return screen{path: "contract", tab: "contract", title: "Contract", draw: func(f *frame) error {
		return render(f, "contract.html", contractView{f, f.Sandbox.Contract()})
	}}
}

type contractView struct {
	*frame
	contract.Report
}

// An apiCoverage is the report's rows of one API.
type apiCoverage struct {
	Name             string
	Operations       int
	Called, Uncalled []contract.Coverage
}

// APIs are those that were called.
func (v contractView) APIs() (all []*apiCoverage) {
	byName := map[string]*apiCoverage{}
	for _, row := range v.Coverage {
		api := byName[row.API]
		if api == nil {
			api = &apiCoverage{Name: row.API}
			byName[row.API], all = api, append(all, api)
		}
		api.Operations++
		if row.Calls > 0 {
			api.Called = append(api.Called, row)
		} else {
			api.Uncalled = append(api.Uncalled, row)
		}
	}
	return all
}

// Tone is that of an HTTP status.
func (contractView) Tone(status int) string {
	switch {
	case status >= 500:
		return "bad"
	case status >= 400:
		return "warn"
	}
	return "good"
}
