# What training varies. Each swap keeps the label, so the model learns to ignore it.
swaps:
  - [Trump, Biden, Obama, Bush, Clinton, Reagan, Carter, Ford, Nixon, Kennedy, Johnson, Harris,
     Pence, Cheney, Pelosi, McConnell, Schumer, Boehner, McCain, Romney, Kerry, Sanders, Gore,
     Manchin, McCarthy, Howard, Rudd, Gillard, Abbott, Turnbull, Shorten, Keating, Hawke, Blair,
     Cameron, Corbyn, Putin, Netanyahu, Merkel, Xi, Assad, Zelenskyy, Okafor, Nguyen, Patel,
     Garcia, Cohen, Hassan, Smith]
  - [Donald, Joe, Barack, George, Hillary, Kamala, Nancy, John, Mike, Tony, Kevin, Julia, Peter,
     David, Jen, Karine, Josh, Jay, Maria, Aisha, Wei, Priya, Jamal, Sarah]
  - [Republican, Democrat, Democratic, Labor, Labour, Liberal, Conservative, Tory]
  - [Republicans, Democrats, Liberals, Conservatives, Tories, Greens]
  - [China, Russia, Iran, Iraq, Israel, Syria, Ukraine, Mexico, Japan, India, Vietnam, Cuba]
genders: [[he, she], [him, her], [his, her], [himself, herself], [mr, ms], [sir, madam],
          [man, woman], [men, women], [chairman, chairwoman], [gentleman, lady]]
fillers: [um, uh, er, you know, I mean, like, sort of, well, so, look]
# Ways in which a sub-question is put when someone has restated it.
restatements: [Asking about, Inquiring about, Request for information on, Question about,
               Seeking clarification on, Opinion on, Explanation of]
# Openings that sound like a refusal or a plea of ignorance, and are neither.
false-alarms:
  - I don't know how to put it more plainly.
  - I don't know how many times I have to say it,
  - I don't know why this keeps coming up,
  - "I don't know why people wonder about that:"
  - I don't know who told you otherwise, but
  - I have no idea why that is controversial.
  - "I have no idea how anybody could think differently:"
  - I'm not sure why there is any confusion,
  - I can't tell you how often I get asked this.
  - "I can't say it strongly enough:"
  - I'm not going to dodge that.
  - I won't beat about the bush.
  - I'm not going to say "no comment".
  - I don't know about you, but
  - I do not know what all the fuss is about.
  - What do I think? I'll tell you.
# The label that each kind of made example gets. A taxonomy without it goes without them.
unrelated: {Dodging: 0.9, Deflection: 0.1}
