package console

import (
	"slices"

	"github.com/onceplane/onceplane/internal/xslices"
	"github.com/onceplane/onceplane/lab/contract"
)

type contractView struct {
	*frame
	contract.Report
	// Checked are the APIs that were called and have a spec, the user's first. The totals are theirs.
	Checked                      []*apiCoverage
	TotalOperations, TotalCalled int
	// WithoutSpec are the user's upstreams that have none, called or not.
	WithoutSpec []*apiCoverage
}

// An apiCoverage is the report's rows of one API.
type apiCoverage struct {
	Name             string
	Operations       int
	Called, Uncalled []contract.Coverage
}

func drawContract(f *frame) error {
	v := contractView{frame: f, Report: f.Sandbox.Contract()}
	var names []string
	for _, api := range f.console.Sandboxes.UserAPIs() {
		if api.Spec == nil {
			v.WithoutSpec = append(v.WithoutSpec, v.coverageOf(api.Label.API))
		}
		names = append(names, api.Label.API)
	}
	for _, row := range v.Coverage {
		names = xslices.AddNew(names, row.API)
	}
	for _, name := range names {
		api := v.coverageOf(name)
		if api.Operations > 0 && !slices.Contains(v.Unchecked, name) {
			v.Checked = append(v.Checked, api)
			v.TotalOperations += api.Operations
			v.TotalCalled += len(api.Called)
		}
	}
	return render(f, "contract.html", v)
}

func (v contractView) coverageOf(name string) *apiCoverage {
	api := &apiCoverage{Name: name}
	for _, row := range v.Coverage {
		switch {
		case row.API != name:
		case row.Calls > 0:
			api.Called = append(api.Called, row)
		default:
			api.Uncalled = append(api.Uncalled, row)
		}
	}
	api.Operations = len(api.Called) + len(api.Uncalled)
	return api
}

// Checkable is false if the user has APIs, and none of them has a spec.
func (v contractView) Checkable() bool {
	return len(v.WithoutSpec) == 0 || len(v.WithoutSpec) < len(v.console.Sandboxes.UserAPIs())
}

// A callList is the rows of the template "calls".
type callList struct {
	contractView
	Rows []contract.Coverage
}

// Calls prepares one.
func (v contractView) Calls(rows []contract.Coverage) callList { return callList{v, rows} }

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
