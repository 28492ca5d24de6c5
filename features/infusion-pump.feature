Feature: Patient-controlled infusion pump
  The patient asks for pain relief by pressing a button. The pump must never give two doses
  close together, more than the prescription allows in one period, or any dose during an alarm.

  @types
  Scenario: What the pump keeps track of
    * the mode is one of stopped, running or alarmed
    * the alarm is one of silent, occlusion or depleted
    * the reservoir is between 0 and 20
    * the total is between 0 and 20
    * the lockout is between 0 and 10
    * the dose is between 1 and 3

  @types @RX-1
  Scenario: The prescription
    * the period limit is 8
    * the lockout interval is 10

  @initial
  Scenario: A pump that has just been loaded
    * the mode is stopped
    * the alarm is silent
    * the reservoir is 20
    * the total is 0
    * the lockout is 0

  @invariant @HAZ-1
  Scenario: No overdose
    * the total is at most the period limit

  @invariant @HAZ-2
  Scenario: An alarm stops the pump
    * if the alarm is not silent then the mode is alarmed

  @always @HAZ-3
  Scenario: Doses are spaced out
    * if the previous lockout is more than 0 then the new total is at most the previous total

  @always @HAZ-4
  Scenario: Only a running pump doses
    * if the previous mode is not running then the new total is at most the previous total

  @reachable @RX-1
  Scenario: A full prescription
    * the total is the period limit

  Rule: Doses

    @REQ-1 @operation:RequestDose
    Scenario: A dose is given
      Given the mode is running
      And the lockout is less than 1
      When the patient requests a dose
      And the dose is at most the reservoir
      And the dose is at most the period limit minus the total
      Then add the dose to the total
      And subtract the dose from the reservoir
      And set the lockout to the lockout interval

    @REQ-2 @operation:RequestDose
    Scenario: Any other request is refused
      Given no other scenario applies
      When the patient requests a dose
      Then it should be refused

    @REQ-3 @operation:Tick
    Scenario: The lockout counts down, a minute at a time
      Given the lockout is more than 0
      When the clock ticks
      Then subtract 1 from the lockout

    @REQ-4 @operation:NewPeriod
    Scenario: A new period begins
      When the period ends
      Then set the total to 0

  Rule: Starting and stopping

    @REQ-5 @operation:Start
    Scenario: Starting
      Given the mode is stopped
      When the nurse starts the pump
      Then the mode should be running

    @REQ-6 @operation:Stop
    Scenario: Stopping
      Given the mode is running
      When the nurse stops the pump
      Then the mode should be stopped

    @REQ-7 @operation:Refill
    Scenario: Refilling
      Given the mode is stopped
      When the nurse refills the pump
      Then set the reservoir to 20

  Rule: Alarms

    @REQ-8 @operation:DetectBlockage
    Scenario: A blocked line
      Given the mode is running
      When the sensor detects a blockage
      Then the alarm should be occlusion
      And the mode should be alarmed

    @REQ-9 @operation:DetectLowLevel
    Scenario: Too little left for a full dose
      Given the mode is running
      And the reservoir is less than 3
      When the sensor detects a low level
      Then the alarm should be depleted
      And the mode should be alarmed

    @REQ-10 @operation:Acknowledge
    Scenario: Acknowledging an alarm does not restart the pump
      Given the mode is alarmed
      When the nurse acknowledges the warning
      Then the alarm should be silent
      And the mode should be stopped
