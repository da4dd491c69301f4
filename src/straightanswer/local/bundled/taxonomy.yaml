name: evasion
version: '1'
description: Nine ways to treat a question, under three degrees of clarity. The label
  names are those of Thomas, Filandrianos, Lymperaiou, Zerva and Stamou (2024).
label-property: evasion_label
mapping:
  enabled: true
  label-property: clarity_label
  labels:
  - Clear Reply
  - Ambivalent
  - Clear Non-Reply
  aliases:
    Ambivalent Reply: Ambivalent
    Ambiguous: Ambivalent
categories:
- name: Explicit
  description: The speaker says outright the very thing that was asked for.
  map-to: Clear Reply
  plain: answered
  aliases: []
  examples:
  - question: Will the ferry fare go up in April?
    answer: It will, by forty pence.
    explanation: A yes, with the amount.
- name: Implicit
  description: A listener can work out the answer, but the speaker never puts it into
    words.
  map-to: Ambivalent
  plain: answered indirectly
  aliases: []
  examples:
  - question: Are you standing again next spring?
    answer: Let me just say that I have renewed the lease on my campaign office.
    explanation: The lease points to a yes that is never spoken.
- name: General
  description: The reply stays on the subject but is too broad to yield the detail
    asked for.
  map-to: Ambivalent
  plain: partly or vaguely
  aliases: []
  examples:
  - question: Which clinics will close?
    answer: We are looking at how best to organise care across the whole region.
    explanation: It is about the clinics, yet names none.
- name: Partial/half-answer
  description: One piece of what was asked is supplied and the remainder is left out.
  map-to: Ambivalent
  plain: partly or vaguely
  aliases:
  - Partial
  - Half-answer
  examples:
  - question: Is the new bridge on time and on budget?
    answer: It opens in June, exactly as scheduled.
    explanation: The timing is given and the cost is not.
- name: Deflection
  description: The speaker picks up the subject, then steers to a point that nobody
    asked about.
  map-to: Ambivalent
  plain: not answered
  aliases: []
  examples:
  - question: Why did your department miss its housing target?
    answer: Targets matter, and the last government never had the courage to set one.
    explanation: It opens on targets and turns into an attack.
- name: Dodging
  description: The reply passes over the question as if it had not been put.
  map-to: Ambivalent
  plain: not answered
  aliases: []
  examples:
  - question: Who authorised the payment?
    answer: It is wonderful to be back in this town on market day.
    explanation: Nothing in the reply touches the payment.
- name: Declining to answer
  description: The speaker makes it known that they will not answer, or not now.
  map-to: Clear Non-Reply
  plain: not answered
  aliases:
  - Declining
  examples:
  - question: What did the auditor tell you?
    answer: That conversation is going to stay private.
    explanation: An open refusal.
- name: Claims ignorance
  description: The speaker says that they lack the knowledge to answer.
  map-to: Clear Non-Reply
  plain: not answered
  aliases:
  - Ignorance
  examples:
  - question: How many households are still without power?
    answer: Nobody has given me that number this morning.
    explanation: The speaker says they do not have the figure.
- name: Clarification
  description: In place of an answer, the speaker asks what the question means or
    to hear it again.
  map-to: Clear Non-Reply
  plain: not answered
  aliases: []
  examples:
  - question: Did you read the report?
    answer: Sorry, which of the two reports?
    explanation: A question comes back, and no answer.
gate:
- Declining to answer
- Claims ignorance
- Clarification
unanswered: not answered
