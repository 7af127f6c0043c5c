package evidence

import (
	"maps"
	"slices"

	"github.com/onceplane/onceplane/lab/journal"
)

// A Baseline is what two clean runs teach about the requests of a command and the responses of its server.
type Baseline struct {
	clean []*Run
	// emptied says that --setup may empty the server before each run, so that its ids come again.
	emptied bool

	// varying has the places of a request whose values differ between the clean runs.
	varying map[operationPlace]bool
	// ids has the places of a response that name what the write made.
	ids map[operationPlace]bool
	// noise has the places of a response that are new every time, even if nothing was made.
	noise map[string]bool

	meant map[requestKind]tally
	// unsteady has the kinds that both clean runs ask for, but not equally often, as with a heartbeat.
	unsteady map[requestKind]bool
	sight    *sight // nil with no observer
}

// An operationPlace is a place in the requests, or the responses, of one operation.
type operationPlace struct{ operation, place string }

// Learn compares the journals of two clean runs. Emptied says that the server may be emptied before each run.
func Learn(first, second []journal.Entry, emptied bool) *Baseline {
	b := &Baseline{emptied: emptied}
	b.clean = []*Run{newRun(b, first), newRun(b, second)}
	b.varying = b.differing((*exchange).request)
	b.learnNoise()
	b.learnIDs()
	b.learnMeant()
	for _, clean := range b.clean {
		clean.findRepeats(true)
	}
	return b
}

// Clean returns the evidence about the two clean runs themselves.
func (b *Baseline) Clean() (first, second *Run) { return b.clean[0], b.clean[1] }

// Of returns the evidence about another run. Finished says that the command exited 0.
func (b *Baseline) Of(entries []journal.Entry, finished bool) *Run {
	r := newRun(b, entries)
	r.findRepeats(finished)
	return r
}

// IsUnderFault reports whether the run is held against clean runs, and is not one of them.
func (r *Run) IsUnderFault() bool {
	return len(r.baseline.clean) > 0 && !slices.Contains(r.baseline.clean, r)
}

// valueSets has the values that a run had at each place. The order of requests does not matter to it.
type valueSets map[operationPlace]map[string]bool

// gather collects values from a run's writes to an upstream.
func gather(r *Run, pick func(*exchange) []value) valueSets {
	sets := valueSets{}
	for _, x := range r.exchanges {
		if !x.Operation.Proxied || !x.Operation.Writes() {
			continue
		}
		for _, v := range pick(x) {
			at := operationPlace{x.Operation.ID, v.place()}
			if sets[at] == nil {
				sets[at] = map[string]bool{}
			}
			sets[at][v.text] = true
		}
	}
	return sets
}

// differing returns the places at which both clean runs have values, and not the same ones.
func (b *Baseline) differing(pick func(*exchange) []value) map[operationPlace]bool {
	places := map[operationPlace]bool{}
	second := gather(b.clean[1], pick)
	for at, values := range gather(b.clean[0], pick) {
		if second[at] != nil && !maps.Equal(values, second[at]) {
			places[at] = true
		}
	}
	return places
}

func (b *Baseline) learnIDs() {
	b.ids = b.differing(func(x *exchange) []value {
		if !x.succeeded() {
			return nil
		}
		candidates := slices.DeleteFunc(x.candidates(), func(v value) bool { return b.noise[v.place()] })
		for i, v := range candidates {
			candidates[i].text = x.serverPart(v.text)
		}
		return candidates
	})
}

// learnNoise finds the places where a read, an error or a replay has a value that nothing else in either clean run has.
func (b *Baseline) learnNoise() {
	exchangesWith := map[string]int{}
	for _, clean := range b.clean {
		for _, x := range clean.exchanges {
			texts := map[string]bool{}
			for _, v := range slices.Concat(x.request(), x.response()) {
				texts[v.text] = true
			}
			for text := range texts {
				exchangesWith[text]++
			}
		}
	}
	first := b.clean[0].freshPlaces(exchangesWith)
	b.noise = b.clean[1].freshPlaces(exchangesWith)
	maps.DeleteFunc(b.noise, func(place string, _ bool) bool { return !first[place] })
}

func (r *Run) freshPlaces(exchangesWith map[string]int) map[string]bool {
	fresh := map[string]bool{}
	for _, x := range r.exchanges {
		if !x.Operation.Proxied || x.Committed {
			continue
		}
		for _, v := range x.response() {
			if exchangesWith[v.text] == 1 && hasFormOfID(v) && !x.sends(v.text) {
				fresh[v.place()] = true
			}
		}
	}
	return fresh
}
