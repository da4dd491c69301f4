"""The provenance graph, in Neo4j or any server that speaks Bolt."""
