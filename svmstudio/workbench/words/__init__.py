"""The glossary, and the sentences that several parts of the window share. No Qt."""
