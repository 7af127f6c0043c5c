package handlers

import (
	"context"

	"github.com/onceplane/onceplane/resources/core"
	"github.com/onceplane/onceplane/resources/notifications"
)

func (server) ListChannels(ctx context.Context, r ListChannelsRequestObject) (ListChannelsResponseObject, error) {
	return listed[ListChannels200JSONResponse](notifications.Channels.List(tx(ctx), core.Query(r.Params)))
}

func (server) CreateChannel(ctx context.Context, r CreateChannelRequestObject) (CreateChannelResponseObject, error) {
	v, err := notifications.CreateChannel(tx(ctx), r.Body)
	return (*CreateChannel201JSONResponse)(v), err
}

func (server) GetChannel(ctx context.Context, r GetChannelRequestObject) (GetChannelResponseObject, error) {
	v, err := notifications.Channels.Get(tx(ctx), r.ID)
	return (*GetChannel200JSONResponse)(v), err
}

func (server) UpdateChannel(ctx context.Context, r UpdateChannelRequestObject) (UpdateChannelResponseObject, error) {
	v, err := notifications.Channels.Patch(tx(ctx), r.ID, *r.Body)
	return (*UpdateChannel200JSONResponse)(v), err
}

func (server) DeleteChannel(ctx context.Context, r DeleteChannelRequestObject) (DeleteChannelResponseObject, error) {
	return DeleteChannel204Response{}, notifications.Channels.Delete(tx(ctx), r.ID)
}

func (server) RotateChannelSecret(ctx context.Context, r RotateChannelSecretRequestObject) (RotateChannelSecretResponseObject, error) {
	v, err := notifications.RotateSecret(tx(ctx), r.ID)
	return (*RotateChannelSecret200JSONResponse)(v), err
}

func (s server) SendChannelTest(ctx context.Context, r SendChannelTestRequestObject) (SendChannelTestResponseObject, error) {
	v, err := notifications.SendTest(tx(ctx), r.ID, s.webhookAllow)
	return (*SendChannelTest200JSONResponse)(v), err
}

func (s server) SendChannelVerification(ctx context.Context, r SendChannelVerificationRequestObject) (SendChannelVerificationResponseObject, error) {
	v, err := notifications.SendVerification(tx(ctx), r.ID, s.webhookAllow)
	return (*SendChannelVerification200JSONResponse)(v), err
}
