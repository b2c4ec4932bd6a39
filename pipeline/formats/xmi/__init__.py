"""UIMA's XMI and type system files, read and written without cassis's own reader and writer."""
