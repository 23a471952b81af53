"""XML, HTML and SGML."""
