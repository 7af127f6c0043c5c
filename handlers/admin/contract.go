package admin

import "context"

func (s server) GetContract(_ context.Context, r GetContractRequestObject) (GetContractResponseObject, error) {
	sandbox, err := s.lab.Sandbox(r.ID)
	if err != nil {
		return nil, err
	}
	return GetContract200JSONResponse(sandbox.Contract()), nil
}
