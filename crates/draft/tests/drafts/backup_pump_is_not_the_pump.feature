Feature: Backup pump
  Scenario: Start
    Given the pump is stopped
    When the operator starts the pump
    Then the pump should be running
  Scenario: Fail over
    Given the backup pump is stopped
    When a fault occurs
    Then the backup pump should be running
