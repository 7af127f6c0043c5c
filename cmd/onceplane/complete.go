package main

import "github.com/posener/complete"

// predictors complete the values that a predictor tag names.
func predictors() map[string]complete.Predictor {
	return map[string]complete.Predictor{"file": complete.PredictFiles("*")}
}
