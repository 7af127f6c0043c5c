// Creates one room. The SDK adds the repeatability headers by itself.
import { RoomsClient } from "@azure/communication-rooms";
import { connectionString, options } from "./connect.js";

await new RoomsClient(connectionString, options).createRoom();
