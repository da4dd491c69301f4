# Every example here and in evasion.jsonl is invented, and model-labelled.
definitions:
  Explicit: >-
    You can point to a sentence that a reporter could print as the answer. A yes-or-no question
    needs the yes or no, or a plain statement that amounts to it. A request for a view, a reaction,
    reasons or plans needs that view, or concrete reasons or plans, about the thing asked. Hedges
    such as "I think", a long preamble, and a digression afterwards take nothing away. Flatly
    denying the premise is also an outright answer.
  Implicit: >-
    No sentence states the answer, yet you can finish "so the answer is ..." with something definite,
    and others would finish it the same way. Typical: a yes-or-no question met with an argument or
    a story that leans clearly to one side, or an answer that must be pieced together from a long
    account.
  General: >-
    The speaker does respond to the matter asked, but with aims, principles, reassurance, process
    or stock phrases, where a particular step, date, figure, name or position was wanted. The
    listener cannot say what the answer is, and the speaker has not moved on to a different point.
  Partial/half-answer: >-
    Rare. The sub-question itself names two or more things, and the reply plainly answers one and
    never answers another. Leaving out other questions of the turn does not count, nor does a thin
    answer to a single thing.
  Deflection: >-
    You can show both halves: words that take up this sub-question, and the different point that
    the speaker then makes in place of an answer, such as an opponent's faults, their own record,
    the media, or what "really matters".
  Dodging: >-
    No passage takes up this sub-question. Typical: the speaker answers only other questions from
    the same turn, talks about the broad topic without touching the point asked, jokes, carries on
    an earlier thought, or calls on someone else.
  Declining to answer: >-
    The cue is an open refusal or postponement: no comment, not discussing private talks or
    hypotheticals, not getting ahead of a process, an announcement to come, "ask them", "I have
    already answered". Refusing to do something in the world ("I won't sign it") is an answer, not
    a cue.
  Claims ignorance: >-
    The cue is a statement that they do not know, have not seen, heard or been briefed, cannot
    recall, cannot tell yet, or must find out. "I don't know" as filler before an opinion, or "I
    don't think so", is not a cue.
  Clarification: >-
    The cue is a real request: to repeat, to speak up, to say who or what is meant, or a check such
    as "On the budget?", with no answer following. A rhetorical or hostile counter-question is not
    a cue.

guides:
  - labels: [Explicit, Implicit]
    text: >-
      Cover everything but the best sentence or two. If those alone tell the asker what they wanted,
      it is Explicit, even in other words than the question's. If the asker still has to take a step
      ("so that's a no, then"), it is Implicit. So is an answer that has to be dug out of a long
      speech which never turns to face the question, or one given in noticeably shifted terms.
  - labels: [Explicit, General]
    text: >-
      Measure the reply against the detail requested. An open invitation to comment is met by any
      clear view. A question of what, how or when is not met by goals and good intentions, however
      firmly they are voiced. An opening "Yes" or "No, look" is often only a way of taking the floor.
  - labels: [Implicit, General]
    text: >-
      Write the implied answer in one short sentence. If it is definite and the speaker could hardly
      deny having conveyed it, choose Implicit. If the opposite answer would fit the same words,
      or all you can write is "they care about it", choose General.
  - labels: [Implicit, Dodging]
    text: >-
      A long reply nearly always holds something from which a clever reader could build an answer.
      Implicit needs the speaker to be conveying it. A stray remark made while answering something
      else is Dodging.
  - labels: [Dodging, General]
    text: >-
      Sharing a topic is not enough for General. Ask whether any sentence was said because of this
      sub-question. If the reply would be word for word the same had it never been asked, it is
      Dodging. If there is an attempt at it, only an empty one, it is General.
  - labels: [Dodging, Deflection]
    text: >-
      Deflection needs a moment at which the speaker takes up this sub-question before turning away.
      A reply that is busy with another question of the turn, or that starts somewhere else and
      stays there, is Dodging. Do not use Deflection as the label for every evasive reply.
  - labels: [Deflection, General]
    text: >-
      Choose Deflection when most of the relevant passage argues a distinct point that you can name.
      Choose General when it circles the point asked without landing.
  - labels: [Deflection, Implicit]
    text: >-
      If the seeming detour is the speaker's grounds for an answer that you can state, it is Implicit.
      If it leaves the answer open, it is Deflection.
  - labels: [Partial/half-answer, Explicit]
    text: >-
      List the things that the sub-question's own wording asks for. Only if there are several, with
      one answered and one missing, is it Partial/half-answer. Check this whenever the sub-question
      has an "and" or a second question mark.
  - labels: [Declining to answer, Claims ignorance]
    text: >-
      Will not say, or cannot? Keeping something back, or choosing to wait, is Declining to answer.
      Not having the facts is Claims ignorance, even with a promise to look into it or a pointer to
      someone who knows.
  - labels: [Clarification, Claims ignorance]
    text: >-
      Not catching or understanding the question is Clarification. Understanding it and not knowing
      the facts is Claims ignorance.
  - labels: [Declining to answer, Explicit, Implicit]
    text: >-
      Speakers often say they will not comment and then do. If the thing asked is then stated, it is
      Explicit; if it can be worked out, Implicit. Withholding only finer detail is no refusal.
  - labels: [Declining to answer, General]
    text: >-
      "We'll see" and "we are looking at it" are vague, not refusals. It is Declining to answer when
      the speaker signals that an answer is being held back, for good or until later.
  - labels: [Declining to answer, Deflection, Dodging]
    text: >-
      An open refusal of the thing asked stays Declining to answer when "what I can tell you is"
      leads only to talking points. With no refusal in words, a change of point is Deflection, and
      passing over the question is Dodging.
  - labels: [Claims ignorance, Explicit, Implicit]
    text: >-
      If the speaker admits uncertainty and still gives their estimate or view of the thing asked,
      label that answer. If the question was whether they know or have heard, "no" is Explicit.
  - labels: [Claims ignorance, General, Deflection]
    text: >-
      When not knowing is the reason given for having no answer, it is Claims ignorance, even if
      general remarks follow. When the unknown is a side detail, label the rest of the reply.
  - labels: [Clarification, Dodging, Deflection]
    text: >-
      Does the speaker need the response in order to answer? Then it is Clarification. A question
      thrown back to score a point is Deflection, and one about something else is Dodging.
  - labels: [Clarification, Explicit]
    text: If the speaker checks what was meant and goes on to answer, label the answer.

gate-examples:
  - label: Declining to answer
    confidence: High
    question: Did the Premier ask you to delay the tariffs when you spoke on Sunday?
    answer: I don't read out my private calls. Next question.
    reason: Wanted is whether a delay was requested. Nothing of that is given, and the whole reply is a refusal.
  - label: Explicit
    confidence: High
    question: Will you sign the water bill? And what did the senator offer you for it?
    sub_question: Will you sign the water bill?
    answer: What he offered stays between us. The bill is a bad one and it will not get my signature.
    reason: Wanted is a yes or no on signing, and it is given. The refusal belongs to the other question.
  - label: Claims ignorance
    confidence: High
    question: Is it true that the consulate was warned a week before?
    answer: That's the first I've heard of it. I'd have to ask.
    reason: Wanted is whether there was a warning. The speaker only says that they do not know.
  - label: Declining to answer
    confidence: Medium
    question: Would you send in the navy if the blockade goes on?
    answer: >-
      I'm not going to game out hypotheticals up here. What I will say is that free passage matters
      to every trading nation, and we are talking to our partners daily about it.
    reason: Wanted is a yes or no on the navy, which is refused in words. The speaker talks on, so it needs a check.
  - label: Clarification
    confidence: High
    question: Do you still have confidence in him after this week?
    answer: In the commissioner, you mean?
    reason: The speaker asks who is meant and gives no view.
  - label: General
    confidence: High
    question: When will the rationing end?
    answer: We're working flat out, and we'll see how things go. People have been tremendous.
    reason: No date is given, but the speaker neither refuses nor pleads ignorance. Vagueness is no cue.
  - label: Claims ignorance
    confidence: Medium
    question: Was your ambassador right to walk out of the talks?
    answer: >-
      I haven't seen what was said in that room, so I can't judge it. She's a seasoned diplomat, and
      those talks matter a great deal to us.
    reason: Wanted is a judgement. Missing facts are the reason given for having none, though the praise may hint at one.
  - label: Deflection
    confidence: High
    question: Why haven't you published your expenses?
    answer: Why haven't you asked my opponent that? You never do, do you?
    reason: The counter-questions are rhetorical. The speaker understood, and does not openly refuse.
