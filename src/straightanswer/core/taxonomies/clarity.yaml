name: clarity
version: "1"
description: The three degrees of clarity of Thomas et al. (2024), judged directly.
label-property: clarity_label
unanswered: not answered
categories:
  - name: Clear Reply
    plain: answered
    description: The speaker says outright the very thing that was asked for.
    examples:
      - question: Will the ferry fare go up in April?
        answer: It will, by forty pence.
        explanation: A yes, with the amount.
  - name: Ambivalent
    plain: not clearly answered
    aliases: [Ambivalent Reply, Ambiguous]
    description: >-
      The speaker neither answers outright nor openly withholds an answer: the reply hints, stays
      vague, covers only a piece, or goes elsewhere.
    examples:
      - question: Which clinics will close?
        answer: We are looking at how best to organise care across the whole region.
        explanation: It is about the clinics, yet names none.
  - name: Clear Non-Reply
    plain: not answered
    description: The speaker openly refuses, says they do not know, or asks what the question means.
    examples:
      - question: What did the auditor tell you?
        answer: That conversation is going to stay private.
        explanation: An open refusal.
