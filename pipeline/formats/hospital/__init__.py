"""Makes notes of HL7 v2 messages, FHIR resources, CDA documents and files of PDF, Word or HTML."""
