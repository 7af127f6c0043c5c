import { ApolloClient, ApolloLink, HttpLink, InMemoryCache, gql } from "@apollo/client";
import { RetryLink } from "@apollo/client/link/retry";
import { api, name } from "./run.js";

const link = ApolloLink.from([new RetryLink(), new HttpLink({ uri: `${api}/graphql` })]);
const client = new ApolloClient({ link, cache: new InMemoryCache() });

await client.query({ query: gql`query Open { tickets { id } }` });
await client.mutate({
  mutation: gql`mutation Report($title: String!) { createTicket(title: $title) { id } }`,
  variables: { title: name },
});
